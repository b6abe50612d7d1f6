// Pulls linear forms back to the input in machine integers.
#pragma once

#include "grid_bounds.hpp"

namespace hullproof_check {

struct PulledForm {
  /// A lower bound of the form, in steps of the grid. A step's integers count in units of 2^−30.
  Int128 least;
  /// The coefficients that were bounded on the input's box, as multiples of 2^exponent.
  std::vector<std::int64_t> weights;
  int exponent;
};

PulledForm pull_back(const GridBounds& bounds, const Step& step);
/// With the default choices: lower bounds of t and of −t, for each of these values t in turn.
std::vector<Int128> least_of_both_signs(const GridBounds& bounds, std::size_t node,
                                        const Indices& units);

}  // namespace hullproof_check
