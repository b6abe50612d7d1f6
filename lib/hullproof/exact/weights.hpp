// Many exact numbers in little memory.
#pragma once

#include <cstdint>
#include <variant>

#include "hullproof/exact/number.hpp"

namespace hullproof {

/// Integers over one positive denominator. Floats stay floats, and short integers are words.
class Weights {
 public:
  Weights() = default;
  explicit Weights(ScaledVector values);
  /// They must be finite.
  explicit Weights(std::vector<float> values);

  std::size_t size() const {
    return std::visit([](const auto& all) { return all.size(); }, cells_);
  }
  const Integer& denominator() const { return denominator_; }
  /// No numerator has more bits.
  std::size_t bits() const { return bits_; }
  bool is_zero(std::size_t k) const {
    return std::visit([&](const auto& all) { return all[k] == 0; }, cells_);
  }
  std::size_t nonzeros() const;

  Rational operator[](std::size_t k) const;
  Integer numerator(std::size_t k) const;
  /// The same for a loop, which allocates nothing. The result may be `spare`.
  const Integer& numerator(std::size_t k, Integer& spare) const;
  /// The numerator, if there are under 64 bits.
  std::int64_t word(std::size_t k) const {
    const auto* floats = std::get_if<std::vector<float>>(&cells_);
    return floats != nullptr ? static_cast<std::int64_t>((*floats)[k] * scale_)
                             : std::get<std::vector<std::int64_t>>(cells_)[k];
  }
  /// Adds numerator k times `factor` to `sum`.
  void add_multiple(Integer& sum, std::size_t k, const Integer& factor) const;
  /// About the numbers times 2^exponent, also where they are past the range of doubles.
  std::vector<double> doubles(long exponent = 0) const;
  ScaledVector scaled() const;

  /// Entry k of the result is entry place(k), or 0 where that is past the end.
  template <class Place>
  Weights picked(std::size_t count, const Place& place) const {
    const auto pick = [&]<class Cell>(const std::vector<Cell>& all) {
      std::vector<Cell> chosen(count);
      for (std::size_t k = 0; k < count; ++k) {
        if (const std::size_t own = place(k); own < all.size()) chosen[k] = all[own];
      }
      return with_cells(std::move(chosen));
    };
    return std::visit(pick, cells_);
  }
  /// Divides all integers by their greatest common divisor.
  void reduce();

  /// The same integers.
  bool operator==(const Weights& other) const;

 private:
  static Weights with_cells(std::vector<float> cells) { return Weights(std::move(cells)); }
  Weights with_cells(std::vector<std::int64_t> cells) const;
  Weights with_cells(IntegerVector cells) const;

  std::variant<std::vector<std::int64_t>, std::vector<float>, IntegerVector> cells_;
  Integer denominator_ = 1;
  /// For floats, the denominator again.
  double scale_ = 1;
  std::size_t bits_ = 0;
};

}  // namespace hullproof
