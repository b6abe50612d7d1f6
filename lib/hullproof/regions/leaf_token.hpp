// The token `e` of docs/region-proofs.md. A linear program only proposes its choices; the bound
// that they give is worked out here in fractions, so the checker cannot reject it.
#pragma once

#include <map>

#include "hullproof/regions/float_problem.hpp"

namespace hullproof {

/// Bounds that certainly contain the checker's, as lists of all values.
struct SafeBounds {
  Vector lower, upper;
  /// How far a float run may move each value; empty in real arithmetic.
  Vector errors;
};

struct LeafChoices {
  struct Change {
    /// Whether the amount stands for the value's coefficient, and is not added to it.
    bool replaces = false;
    Rational amount = 0;
  };

  /// Of the case's inequalities.
  Vector weights;
  /// By node and unit. Each unit that may have either sign has one that replaces.
  std::map<std::pair<std::size_t, std::size_t>, Change> changes;
};

/// Nothing unless the choices close the case.
std::optional<ProofSteps> leaf_token(const FloatProblem& problem, const SafeBounds& bounds,
                                     std::size_t of_case, LeafChoices choices);

}  // namespace hullproof
