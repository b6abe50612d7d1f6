// The least and greatest of some exact values.
#pragma once

#include "matrix.hpp"

namespace hullproof_check {

struct Extreme {
  Rational value;
  std::uint32_t row;
};

struct Range {
  Extreme least;
  Extreme greatest;
};

/// The range of weights · x on rows of `points`, of which there is at least one.
Range range_on(const Matrix& points, const Indices& rows, const Matrix& weights);
/// 1 if the product of the numerators of the weights and of each of these rows is above `level`, −1
/// if each is below it, and else 0.
int side_of(const Matrix& points, const Indices& rows, const Matrix& weights,
            const Rational& level);
/// By how much the largest entry of a row exceeds the next. There are two or more.
Rational lead_of(const Matrix& values, std::size_t row);

}  // namespace hullproof_check
