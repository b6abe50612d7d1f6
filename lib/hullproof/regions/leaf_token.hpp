// The token `e` of docs/region-proofs.md. A linear program only proposes its choices; the bound
// that they give is worked out here in fractions, so the checker cannot reject it.
#pragma once

#include <map>

#include "hullproof/regions/proof_steps.hpp"
#include "hullproof/regions/safe_bounds.hpp"

namespace hullproof {

struct LeafChoices {
  std::size_t of_case;
  /// Of the case's inequalities.
  Vector weights;
  /// By node and place: what a form passes on there, besides the coefficient of a value that is
  /// that member throughout the bounds.
  std::map<std::pair<std::size_t, std::size_t>, Rational> amounts;
};

/// Nothing unless the choices close the case.
std::optional<ProofSteps> leaf_token(const FloatProblem& problem, const SafeBounds& bounds,
                                     const LeafChoices& choices);

}  // namespace hullproof
