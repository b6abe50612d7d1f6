#pragma once

#include "hullproof/exact/linear_system.hpp"

namespace hullproof {

/// A candidate for an exact solution of Ax = b, which the caller must test. It gives nothing where
/// A is too ill-conditioned for doubles, or has entries beyond 112 bits.
std::optional<ScaledVector> solve_by_lifting(const IntegerMatrix& a, const IntegerVector& b,
                                             const Budget& budget);

}  // namespace hullproof
