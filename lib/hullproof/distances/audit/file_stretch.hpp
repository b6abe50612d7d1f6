// From what an audit has proved of a graph's listed weights, up to the scores, to the whole file.
// These steps are in exact or outward arithmetic, but write no claim.
#pragma once

#include "hullproof/distances/audit/input_pair.hpp"
#include "hullproof/distances/audit/layer_audit.hpp"
#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

/// Bounds on ‖Δz‖²/‖Δx‖² up to the node, for the true weights. Those given must follow from the
/// maps and the slopes of the rectifiers alone, as all of an audit's do.
DistanceBounds with_doubts(const Graph& graph, std::size_t node, const DistanceBounds& listed);

/// The square of the most by which the file's last activation can stretch a distance.
Rational squared_stretch_of_ending(const StoredGraph& stored);

/// A pair of inputs near or along the given one. Its ratio is a lower bound of that which the true
/// weights give: at the file's outputs, or with `scores` at those.
InputPair steep_pair_of_file(const StoredGraph& stored, bool scores, const InputPair& listed);

}  // namespace hullproof
