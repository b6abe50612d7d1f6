// A node such as max(a, b) = a + max(0, b − a) stretches less than the sum of its operands does.
// This finds the `through` of a `stretch` claim (docs/certificate.md).
#pragma once

#include <set>

#include "hullproof/model/graph.hpp"

namespace hullproof {

/// ‖Δy‖² ≤ factor · Σ ‖Δx‖² over the bases x, for a node y that reads the rectifier.
struct RectifiedBlock {
  std::size_t rectifier;
  Vector multipliers;
  Rational factor;
  std::set<std::size_t> bases;
};

/// Nothing unless each value of the node is made of a few others, as in a PRelu.
std::optional<RectifiedBlock> rectified_block(const Graph& graph, std::size_t node);

}  // namespace hullproof
