// Settles a part of the region by linear programs, splitting on units until none is left. This is
// slow, and it is what makes the search complete: fractions decide every tie.
#pragma once

#include "hullproof/regions/proof_tree.hpp"
#include "hullproof/regions/safe_bounds.hpp"
#include "hullproof/regions/witness.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// What ends a search before its proof is whole.
using Stop = std::optional<std::variant<Witness, Unsettled>>;

/// Appends to `node` the proof that closes the cases, which are all that are open. Throws
/// OutOfTime.
Stop settle(const FloatProblem& problem, const SafeBounds& bounds,
            std::span<const std::size_t> open, ProofNode& node, const Budget& budget);

/// About the least that it takes, in the work of a FloatMap.
constexpr std::size_t work_of_settling = 500'000;

}  // namespace hullproof
