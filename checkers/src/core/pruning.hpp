#pragma once

#include "graph.hpp"

namespace hullproof_check {

/// The same function, without most units on which no output depends. A graph with a convolution is
/// left as it is.
Graph without_unread_units(const Graph& graph);

/// Whether the last three nodes are an affine one, its rectifier, and one that reads only that.
bool ends_in_hidden_layer(const Graph& graph);
/// Of such a graph: the same function wherever that rectifier is 0 but for the `live` units, of
/// which there is one at least. Nothing unless that spares half of all units.
std::optional<Graph> with_live_units(const Graph& graph, const Indices& live);

}  // namespace hullproof_check
