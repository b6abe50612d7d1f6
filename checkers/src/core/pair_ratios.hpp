// |Δz|²/|Δx|² for pairs of rows and their images.
#pragma once

#include "matrix.hpp"

namespace hullproof_check {

struct Interval {
  Rational lower;
  Rational upper;
};

/// Rejects two rows that are one point.
Rational ratio_of(const Matrix& inputs, const Matrix& images, std::size_t i, std::size_t j);
/// Rejects a pair whose ratio is outside the bounds, and names it by its places in `rows`.
void require_ratios_within(const Interval& bounds, const Indices& rows, const Matrix& inputs,
                           const Matrix& images);

}  // namespace hullproof_check
