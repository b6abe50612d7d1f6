#pragma once

#include "hullproof/distances/audit/input_pair.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// Searches for two inputs with the same values at the node and at the output. Finding none, as
/// when the budget ends, proves nothing.
std::optional<InputPair> graph_collision(const Graph& graph, std::size_t node,
                                         const Budget& budget);

}  // namespace hullproof
