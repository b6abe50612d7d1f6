// Two inputs that a layer maps to one image (Proposition 10). The functions throw OutOfTime.
#pragma once

#include <optional>

#include "hullproof/distances/audit/input_pair.hpp"
#include "hullproof/model/network.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// The origin and a vector that all the units' weights are orthogonal to, if there is one.
std::optional<InputPair> kernel_collision(const std::vector<Unit>& units, std::size_t inputs,
                                          const Budget& budget);

/// For a `relu` layer: searches for an input at which too few units are active to tell it from its
/// neighbours. Finding none proves nothing.
std::optional<InputPair> rectifier_collision(const Layer& layer, const Budget& budget);

}  // namespace hullproof
