// f(t + Δ) − f(t) for each pair t, Δ of the source's values: how far a unit is from its twin.
#pragma once

#include "hullproof/model/operations/curve.hpp"

namespace hullproof {

/// Values 2i and 2i + 1 of the source are a pair. Its lines leave a proof no choice.
class UnitDifference final : public EnclosedOperation {
 public:
  static constexpr const char* key = "difference";

  /// Without a curve, of the rectifier. A curve must have a steepest slope.
  UnitDifference(std::size_t node, std::optional<Curve::Function> curve)
      : EnclosedOperation(node, Windows()), kind(curve) {}
  UnitDifference(std::size_t node, std::string_view name);

  std::optional<Curve::Function> kind;
  bool operator==(const UnitDifference&) const = default;

  void fit(std::size_t source_width) override;
  std::string_view function() const override;
  const char* noun() const override { return key; }

  void run(const Batch<float>& inputs, Batch<float>& outputs) const override;
  void run(const Batch<double>& inputs, Batch<double>& outputs) const override;
  void derive(const Derivative<float>& product) const override;
  void derive(const Derivative<double>& product) const override;
  void bend(const Bend& /*pass*/) const override {}
  void interval(const Ranges<double>& read, double* lower, double* upper) const override;
  void interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const override;
  std::optional<Rational> squared_stretch() const override { return {}; }

  std::size_t members_a_position() const override { return 2; }
  bool is_tight(const Ranges<double>& read) const override;
  double slack(const Ranges<double>& read, double step) const override;
  void gaps(const Ranges<double>& read, std::span<double> by_member) const override;
  void pull_back(const PullBack<float>& pass) const override;
  void pull_back(const PullBack<double>& pass) const override;
  bool list_slopes(const Ranges<double>& /*read*/, std::vector<Slope>& /*all*/) const override {
    return false;
  }

 private:
  /// The least and the greatest that the function has between t and t + Δ, for value i.
  std::pair<double, double> slopes_at(const Ranges<double>& read, std::size_t i) const;
  template <class T>
  void pull(const PullBack<T>& pass) const;
};

}  // namespace hullproof
