// Where integers decide: each function turns a proposal into evidence, or finds that it is none.
#pragma once

#include <optional>

#include "hullproof/exact/linear_system.hpp"
#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/hulls/separation.hpp"

namespace hullproof {

/// Rounds the plane's normal to few bits, keeping about half of its gap, and tests every point.
std::optional<Hyperplane> confirm_plane(const Sides& sides, const std::vector<double>& plane);

/// The same for an exact normal, which is kept as it is if no shorter one separates.
std::optional<Hyperplane> confirm_normal(const Coordinates& coordinates, RowSpan first,
                                         RowSpan second, const IntegerVector& normal);

/// The equations Aλ = (0, …, 0, 1, 1) of a common point, with a column for each row of `first`,
/// then of `second`: one for each coordinate, then one for the sum of each set's weights.
/// The coordinates are numerators, less those of the first point.
IntegerMatrix overlap_equations(const Coordinates& coordinates, RowSpan first, RowSpan second);
IntegerVector overlap_right_side(std::size_t dimensions);

/// The two combinations that these weights, one a column, give; nothing if one is negative.
std::optional<Overlap> split_weights(RowSpan first, RowSpan second, const ScaledVector& weights);

/// Solves the equations on a proposed support, and tests the signs.
std::optional<Overlap> confirm_overlap(const Coordinates& coordinates, RowSpan first,
                                       RowSpan second, const Budget& budget);
std::optional<Overlap> confirm_overlap(const Sides& sides, Rows support, const Budget& budget);

}  // namespace hullproof
