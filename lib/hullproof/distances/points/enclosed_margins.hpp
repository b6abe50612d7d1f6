// Margins among images that are too wide for exact steps: a search in floats, whose rounding errors
// are bounded and charged.
#pragma once

#include "hullproof/hulls/class_questions.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// Each class against the rest, or the one pair.
std::vector<Question> margin_questions(const Points& points);

/// For those questions, on the values of a node. One stays undecided if floats show no
/// band, if the images are too many to hold, or if the budget ends.
std::vector<Finding> enclosed_margins(const Graph& graph, std::size_t node, const Points& points,
                                      const Budget& budget);
/// Whether the bounds on the squared margin are within 1% of each other.
bool is_closely_enclosed(const Finding& finding);

/// True only if one of those squared margins is below `square`. That is quick to show where it is
/// far below. Throws OutOfTime.
bool has_margin_below(const Rational& square, const Graph& graph, std::size_t node,
                      const Points& points, const Budget& budget);

}  // namespace hullproof
