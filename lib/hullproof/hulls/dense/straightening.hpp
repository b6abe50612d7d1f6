#pragma once

#include <optional>

#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/model/network.hpp"

namespace hullproof {

/// A column that was computed from others in floating point depends on them up to rounding, and
/// doubles cannot see what is left. This is an invertible linear map with integer weights that
/// leaves just that rest in each such column; nothing if there is none.
std::optional<Layer> straightening(const Sides& sides);

}  // namespace hullproof
