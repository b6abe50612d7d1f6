// Sums of products of pairs of the source's values, as in x · y or a product of two matrices.
#pragma once

#include "hullproof/model/operations/enclosed.hpp"

namespace hullproof {

/// Members 2k and 2k + 1 are a pair.
class Product final : public EnclosedOperation {
 public:
  static constexpr const char* key = "product";

  using EnclosedOperation::EnclosedOperation;
  Product(std::size_t node, const Lists& lists)
      : EnclosedOperation(node, {lists.at("sizes"), lists.at("members")}) {}

  void fit(std::size_t source_width) override;
  Lists lists() const override { return windows.lists(); }
  const char* noun() const override { return "product"; }

  void run(const Batch<float>& inputs, Batch<float>& outputs) const override;
  void run(const Batch<double>& inputs, Batch<double>& outputs) const override;
  void derive(const Derivative<float>& product) const override;
  void derive(const Derivative<double>& product) const override;
  void bend(const Bend& pass) const override;
  void interval(const Ranges<double>& read, double* lower, double* upper) const override;
  void interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const override;
  std::optional<Rational> squared_stretch() const override { return {}; }

  std::size_t members_a_position() const override { return 2; }
  bool is_tight(const Ranges<double>& read) const override;
  double slack(const Ranges<double>& read, double step) const override;
  void gaps(const Ranges<double>& read, std::span<double> by_member) const override;
  void pull_back(const PullBack<float>& pass) const override;
  void pull_back(const PullBack<double>& pass) const override;
  bool list_slopes(const Ranges<double>& read, std::vector<Slope>& all) const override;

 private:
  /// Of the pair that starts at member m.
  bool is_linear(const Ranges<double>& read, std::size_t m) const {
    return is_fixed(read, windows[m]) || is_fixed(read, windows[m + 1]);
  }

  /// The most times that one value is listed in one window.
  std::size_t repeats_ = 1;
};

}  // namespace hullproof
