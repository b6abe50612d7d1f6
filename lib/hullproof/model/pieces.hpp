// A network is affine wherever no unit changes sign. These are for layers that are not
// `bidirectional`; one_sided rewrites those.
#pragma once

#include "hullproof/model/network.hpp"

namespace hullproof {

/// The unit's value at x without its bias: its slope along x.
inline Rational weighted_sum(const Unit& unit, const Vector& x) {
  Rational sum = 0;
  for (const Term& term : unit.terms) {
    if (sgn(x[term.input]) != 0) sum += term.weight * x[term.input];
  }
  return sum;
}

/// The activation's slope on the side of 0 that has this sign.
inline Rational activation_slope(const Layer& layer, int sign) {
  if (sign > 0 || layer.activation == Activation::linear) return 1;
  return layer.activation == Activation::leaky ? layer.slope : 0;
}

}  // namespace hullproof
