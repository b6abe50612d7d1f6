#pragma once

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// The outputs of the run of docs/region-proofs.md that adds in order. Nothing if it overflows, or
/// if it need not be a run of the file, since a node's formula is unknown.
std::optional<Vector> run_in_order(const Graph& graph, const Vector& input, Precision precision);

}  // namespace hullproof
