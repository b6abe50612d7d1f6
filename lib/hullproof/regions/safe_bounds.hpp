// Bounds in fractions that certainly contain the checker's.
#pragma once

#include "hullproof/engine/bounds.hpp"

namespace hullproof {

struct SafeBounds {
  /// Lists of all values.
  Vector lower, upper;
  /// How far a float run may move each value; empty in real arithmetic.
  Vector errors;
  /// A list of all places, as in Fixing.
  std::vector<std::int8_t> sides;

  Ranges<Rational> ranges() const { return {lower.data(), upper.data(), sides.data()}; }
  /// Keeps one side of a split at a member.
  void fix(const FloatProblem& problem, Place member, std::int8_t side);
};

/// The search's bounds, widened by more than they can differ from the checker's.
SafeBounds widened(const FloatProblem& problem, const Bounds& bounds);
/// The checker's interval arithmetic in fractions. Nothing if a float run may overflow.
std::optional<SafeBounds> exact_intervals(const FloatProblem& problem);

/// The part of lists of all values and places that a nonlinear node reads.
template <class T>
Ranges<T> ranges_read(const FloatProblem& problem, const Ranges<T>& all, std::size_t node) {
  const std::size_t first = problem.offset(problem[node].nonlinear->source);
  return {all.lower + first, all.upper + first,
          all.sides != nullptr ? all.sides + problem.place_offset(node) : nullptr};
}

}  // namespace hullproof
