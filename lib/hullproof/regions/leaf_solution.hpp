// A leaf's linear program knows a Euclidean ball only by the box around it. This adds the ball.
#pragma once

#include "hullproof/regions/triangle_program.hpp"

namespace hullproof {

/// Doubles may have neither. So may fractions, where the ball exactly touches the border of a case
/// that has a strict inequality.
struct LeafSolution {
  /// They should prove that no point of the region meets the case.
  std::optional<LeafChoices> choices = {};
  /// Whether the program is left at a point of the region that does.
  bool is_open = false;
};

/// Throws OutOfTime.
template <class T>
LeafSolution solve_on_region(TriangleProgram<T>& program, const FloatProblem& problem,
                             const Budget& budget);

}  // namespace hullproof
