// Tightens the bounds of unstable units, and of what enclosed nodes read, beyond the default
// choices. In a deep network their slack compounds from layer to layer, and no split of the last
// layers can make up for it.
#pragma once

#include "hullproof/engine/sweep.hpp"
#include "hullproof/regions/proof_tree.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Node by node, each bound gets slopes of its own and a proof of up to so many splits. It lists
/// the values that stay unstable in `listing`, which is empty at first. `proof` moves to the end of
/// the tokens. Returns the work, and throws OutOfTime.
std::size_t refine_bounds(const FloatProblem& problem, Bounds& bounds, Listing& listing,
                          std::size_t splits, ProofNode*& proof, const Budget& budget);

}  // namespace hullproof
