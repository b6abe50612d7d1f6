// What a network does on given points.
#pragma once

#include "hullproof/hulls/class_questions.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// For each point, a distance below which its largest output stays the largest: g/(√2 L), rounded
/// down, where g is its lead if each output is within `drift`. There are two or more outputs.
Vector certified_radii(const Coordinates& outputs, const Rational& lipschitz_squared,
                       const Rational& drift = 0);

/// Entry d is about the values of nodes[d], for the pairs of classes that overlap at every
/// earlier depth. A pair that the budget does not reach ends as undecided.
using DepthFindings = std::vector<std::vector<Finding>>;
DepthFindings separate_by_depth(const Graph& graph, const std::vector<std::size_t>& nodes,
                                const Points& points, const Budget& budget = {});

}  // namespace hullproof
