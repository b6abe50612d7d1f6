#pragma once

#include "hullproof/hulls/separation.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// The overlap is one of the points' listed values at the node. True if the hulls of its rows' true
/// values meet too, where every value is within `drift` of the listed one. False proves nothing.
/// Throws OutOfTime.
bool surely_overlap(const Graph& graph, std::size_t node, const Coordinates& points,
                    const Overlap& overlap, const Rational& drift, const Budget& budget);

}  // namespace hullproof
