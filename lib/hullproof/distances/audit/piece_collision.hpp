#pragma once

#include "hullproof/distances/audit/input_pair.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// Searches for two inputs with one output. Finding none, as when the budget ends, proves nothing.
std::optional<InputPair> piece_collision(const Graph& graph, const Budget& budget);

}  // namespace hullproof
