// A smooth function of each value of the source, such as exp or the sigmoid.
#pragma once

#include "hullproof/model/operations/outlined.hpp"

namespace hullproof {

class Curve final : public Outlined {
 public:
  static constexpr const char* key = "curve";
  enum class Function {
    exp,
    log,
    sqrt,
    reciprocal,
    square,
    cube,
    sin,
    cos,
    sigmoid,
    tanh,
    erf,
    softplus,
    elu,
    silu,
    gelu,
  };

  Curve(std::size_t node, Function given) : Outlined(node), kind(given) {}
  Curve(std::size_t node, std::string_view name);

  Function kind;
  bool operator==(const Curve&) const = default;

  std::string_view function() const override { return noun(); }
  const char* noun() const override;

  void run(const Batch<float>& inputs, Batch<float>& outputs) const override;
  void run(const Batch<double>& inputs, Batch<double>& outputs) const override;
  void derive(const Derivative<float>& product) const override;
  void derive(const Derivative<double>& product) const override;
  void bend(const Bend& pass) const override;
  void interval(const Ranges<double>& read, double* lower, double* upper) const override;
  void interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const override;
  std::optional<Rational> squared_stretch() const override;

  bool list_slopes(const Ranges<double>& read, std::vector<Slope>& all) const override;
  Outline outline(const std::array<double, 4>& bounds) const override;
  Parting parting(double lower, double upper, const Outline* outline) const override;
};

}  // namespace hullproof
