// The complete route: exact linear programs on a growing subset of the points.
#pragma once

#include <optional>

#include "hullproof/exact/linear_system.hpp"
#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/hulls/separation.hpp"

namespace hullproof {

/// A normal on which the first set lies above the second, or a common point.
using ExactAnswer = std::variant<IntegerVector, Overlap>;

/// Takes an optimal basis from GLPK and solves it in rationals. Nothing if that gives no evidence.
std::optional<ExactAnswer> solve_from_glpk_basis(const Coordinates& coordinates, const Rows& first,
                                                 const Rows& second, const Budget& budget);
/// CGAL's simplex method in integers, with Bland's rule: slow, but it always ends.
ExactAnswer solve_exact_lp(const Coordinates& coordinates, const Rows& first, const Rows& second,
                           const Budget& budget);

/// Starts from the points at these positions, and adds the worst of the others until the answer
/// holds for all. Throws OutOfTime.
Separation exact_route(const Sides& sides, const Rows& start, Route route, const Budget& budget);

}  // namespace hullproof
