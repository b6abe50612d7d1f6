// The corners of a curve. Between two inflections it lies on one side of its chord, and on the
// other side of each of its tangents.
#pragma once

#include "operations/curve.hpp"

namespace hullproof_check {

/// From l to u, which lie in the curve's domain. With `for_range`, corners that are neither the
/// lowest nor the highest may be left out.
template <class Real>
Corners<Real> corners_of(Curve::Function f, const Real& l, const Real& u, bool for_range);
/// At most the least slope that the curve has there, and at least the greatest.
template <class Real>
std::pair<Real, Real> slope_range(Curve::Function f, const Real& l, const Real& u);

}  // namespace hullproof_check
