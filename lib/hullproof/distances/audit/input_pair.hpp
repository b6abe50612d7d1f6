#pragma once

#include "hullproof/exact/number.hpp"

namespace hullproof {

/// Two different inputs, with ‖Δz‖² = ratio · ‖Δx‖². With ratio 0 they collide. Where Δz is
/// only enclosed, the ratio is a lower bound.
struct InputPair {
  Vector first;
  Vector second;
  Rational ratio = 0;
};

}  // namespace hullproof
