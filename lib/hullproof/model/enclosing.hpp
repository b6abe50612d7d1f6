// Bounds on a graph's true values at one input (docs/enclosed-nodes.md, "At a point"). They hold
// those of every checker, so a claim that is true of these is accepted.
#pragma once

#include "hullproof/model/box.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// Of each node up to `last`. Throws OutsideDomain, whose message names the node.
std::vector<Box> enclose_nodes(const Graph& graph, const Vector& input, std::size_t last);
Box enclose(const Graph& graph, const Vector& input, std::size_t node);

/// The same, but from the exact values and their drift unless a node up to there is enclosed.
Box values_at(const Graph& graph, const Vector& input, std::size_t node);

/// The middles of one node's enclosures at some inputs, and the largest half of a width.
struct EnclosedImages {
  Coordinates middles;
  Rational radius;
};
/// Throws OutOfTime too.
EnclosedImages enclose(const Graph& graph, const Coordinates& inputs, std::size_t node,
                       const Budget& budget = {});

/// The same in decimals of 24 digits, unless they are exact.
EnclosedImages in_decimals(EnclosedImages images);

Vector middle_of(const Box& box);
/// "node 3 (/fc/Div)", with the name that its file gives it.
std::string node_phrase(const Graph& graph, std::size_t node);

}  // namespace hullproof
