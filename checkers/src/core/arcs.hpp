// The corners of a curve. Between two inflections it lies on one side of its chord, and on the
// other side of each of its tangents.
#pragma once

#include "operations/curve.hpp"

namespace hullproof_check {

/// From l to u, which lie in the curve's domain. With `for_range`, corners that are neither the
/// lowest nor the highest may be left out.
template <class Real>
Corners<Real> corners_of(Curve::Function f, const Real& l, const Real& u, bool for_range);

}  // namespace hullproof_check
