// The error that a user allows a runtime's exp, Softmax or norm, as nodes of a float program.
#pragma once

#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

constexpr std::size_t max_ulps = 1'000'000;

/// Appends two nodes that give the node's values again. In a float run with the unit roundoff u,
/// they may move each value v by ulps · u · (1 + |v|). Returns the second.
std::size_t add_tolerance(Graph& graph, std::size_t node, std::size_t ulps);
/// For a network that is no file's, and whose affine nodes have their roundings: the same with that
/// tolerance after each curve.
StoredGraph with_tolerances(const StoredGraph& stored, std::size_t ulps);

}  // namespace hullproof
