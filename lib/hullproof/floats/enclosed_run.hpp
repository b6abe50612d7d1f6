// Bounds on every float run of any graph at one input. They are intervals carried from node to
// node, and so looser than those of error_bound.hpp, which takes no curves.
#pragma once

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/box.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// Nothing if a node does not say how it rounds, or if a run may overflow or leave a domain.
std::optional<Box> enclose_runs(const Graph& program, Vector input, Precision precision);

}  // namespace hullproof
