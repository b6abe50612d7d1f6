// A function of each value of the source that jumps from one whole number to the next.
#pragma once

#include "hullproof/model/operations/outlined.hpp"

namespace hullproof {

class Staircase final : public Outlined {
 public:
  static constexpr const char* key = "staircase";
  /// `round` takes ties to even, and `step` is 1 above 0.
  enum class Function { floor, round, step, sign };

  Staircase(std::size_t node, Function given) : Outlined(node), kind(given) {}
  Staircase(std::size_t node, std::string_view name);

  Function kind;
  bool operator==(const Staircase&) const = default;

  double level(double t) const;
  Rational level(const Rational& t) const;

  std::string_view function() const override { return noun(); }
  const char* noun() const override;

  void run(const Batch<float>& inputs, Batch<float>& outputs) const override;
  void run(const Batch<double>& inputs, Batch<double>& outputs) const override;
  /// The true slope is 0, which leads a search nowhere. These take that of a ramp.
  void derive(const Derivative<float>& product) const override;
  void derive(const Derivative<double>& product) const override;
  void bend(const Bend& /*pass*/) const override {}
  void interval(const Ranges<double>& read, double* lower, double* upper) const override;
  void interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const override;
  std::optional<Rational> squared_stretch() const override { return {}; }

  bool list_slopes(const Ranges<double>& read, std::vector<Slope>& all) const override;
  Outline outline(const std::array<double, 4>& bounds) const override;
  Parting parting(double lower, double upper, const Outline* outline) const override;

 private:
  bool has_one_jump() const { return kind == Function::step || kind == Function::sign; }
  /// The ends of the inputs that give a level.
  std::pair<double, double> tread(double k) const;
  template <class T>
  void run_lanes(const Batch<T>& inputs, Batch<T>& outputs) const;
  template <class T>
  void derive_lanes(const Derivative<T>& product) const;
};

}  // namespace hullproof
