// The steps of a proof that take the rule's default choices.
#pragma once

#include <functional>

#include "hullproof/regions/proof_tree.hpp"
#include "hullproof/regions/sweep.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Called for each tightened value, whose two forms lie in `lane` and the next.
using OnTightened =
    std::function<void(std::size_t value, const Packs<double>& at_input, std::size_t lane)>;

/// For one node: the token `t`, or with `all` the token `u`.
void tighten(const FloatProblem& problem, Bounds& bounds, std::size_t node, bool all,
             Sweep<double>& sweep, const OnTightened& on_tightened = {});
/// The same on several threads, for a wide node. Throws OutOfTime.
void tighten_in_parallel(const FloatProblem& problem, Bounds& bounds, std::size_t node,
                         const Budget& budget);

/// The first bounds of every node, and their tokens. Throws OutOfTime.
Bounds first_bounds(const FloatProblem& problem, ProofNode& proof, const Budget& budget);

/// Whether the checker will find a bound positive too.
inline bool closes(const FloatProblem& problem, double bound, double charge) {
  return bound > problem.caution * charge;
}

/// The values of a node that may have either sign, or with `all` that may be positive.
std::vector<std::uint32_t> unstable_values(const FloatProblem& problem, const Bounds& bounds,
                                           std::size_t node, bool all = false);

}  // namespace hullproof
