// Settles a part of the region by linear programs, splitting on units until none is left. This is
// slow, and it is what makes the search complete: fractions decide every tie.
#pragma once

#include "hullproof/regions/bounds.hpp"
#include "hullproof/regions/leaf_program.hpp"
#include "hullproof/regions/proof_tree.hpp"
#include "hullproof/regions/witness.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// What ends a search before its proof is whole.
using Stop = std::optional<std::variant<Witness, Unsettled>>;

/// The search's bounds, widened by more than they can differ from the checker's.
SafeBounds widened(const FloatProblem& problem, const Bounds& bounds);
/// The checker's interval arithmetic in fractions. Nothing if a float run may overflow.
std::optional<SafeBounds> exact_intervals(const FloatProblem& problem);

/// Appends to `node` the proof that closes the cases, which are all that are open. Throws
/// OutOfTime.
Stop settle(const FloatProblem& problem, const SafeBounds& bounds,
            std::span<const std::size_t> open, ProofNode& node, const Budget& budget);

}  // namespace hullproof
