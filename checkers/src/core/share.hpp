// The coefficients of several forms at one node. Only the values that a form has reached take room,
// so a form that starts at one unit of a convolution costs no more than the window of that unit.
#pragma once

#include <algorithm>
#include <array>

#include "matrix.hpp"

namespace hullproof_check {

/// One coefficient of each of L forms.
template <std::size_t L>
struct alignas(std::min<std::size_t>(8 * L, 64)) Lanes : std::array<std::int64_t, L> {
  bool is_zero() const {
    return std::ranges::all_of(*this, [](std::int64_t value) { return value == 0; });
  }
};
constexpr std::size_t wide = 16;

template <std::size_t L>
class Share {
 public:
  /// Makes all coefficients 0.
  void reset(std::size_t width) {
    for (const std::uint32_t unit : units_) slots_[unit] = 0;
    units_.clear();
    values.clear();
    slots_.resize(width);
  }

  /// Adds the unit if it is new, which may move the values of the others.
  Lanes<L>& operator[](std::uint32_t unit) {
    if (slots_[unit] == 0) {
      units_.push_back(unit);
      values.emplace_back();
      slots_[unit] = static_cast<std::uint32_t>(units_.size());
    }
    return values[slots_[unit] - 1];
  }

  std::size_t size() const { return units_.size(); }
  /// In no special order, and none twice.
  std::uint32_t unit(std::size_t k) const { return units_[k]; }
  bool is_zero() const { return std::ranges::all_of(values, &Lanes<L>::is_zero); }

  /// Those of unit(k), for each k. They count in units of 2^exponents.
  std::vector<Lanes<L>> values;
  std::array<int, L> exponents = {};

 private:
  Indices units_;
  /// By unit: k + 1, or 0.
  Indices slots_;
};

}  // namespace hullproof_check
