// Exact products of an integer normal with the numerators of points.
#pragma once

#include <optional>

#include "hullproof/separation/kernels.hpp"
#include "hullproof/separation/separation.hpp"

namespace hullproof {

struct Extent {
  Integer lowest;
  Integer highest;
};

IntegerVector project(const Coordinates& coordinates, RowSpan rows, const IntegerVector& normal);
/// The range of `project` over at least one row, in machine integers where they cannot overflow.
Extent extent(const Coordinates& coordinates, RowSpan rows, const IntegerVector& normal);

/// The hyperplane with this normal whose threshold is the simplest binary fraction in the middle
/// half of the band from `below` to `above`, which are products with numerators.
Hyperplane hyperplane_within(const Coordinates& coordinates, IntegerVector normal,
                             const Integer& below, const Integer& above);
/// A hyperplane with this normal that separates the sets, if there is one.
std::optional<Hyperplane> hyperplane_along(const Coordinates& coordinates, RowSpan first,
                                           RowSpan second, IntegerVector normal);

}  // namespace hullproof
