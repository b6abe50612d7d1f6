// The steps of a proof that take the rule's default choices.
#pragma once

#include <functional>

#include "hullproof/engine/sweep.hpp"
#include "hullproof/regions/proof_tree.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Called for each tightened value, whose two forms lie in `lane` and the next.
using OnTightened =
    std::function<void(std::size_t value, const Batch<double>& at_input, std::size_t lane)>;

/// Tightens each node on which a relaxation depends, and writes the tokens. With `active_too`, that
/// includes the values that a rectifier hands on.
void tighten_again(const FloatProblem& problem, Bounds& bounds, bool active_too, ProofSteps& steps,
                   Sweep<double>& sweep, const OnTightened& on_tightened);

/// The first bounds of every node, and their tokens. Throws OutOfTime.
Bounds first_bounds(const FloatProblem& problem, ProofNode& proof, const Budget& budget);

/// Whether the checker will find a bound positive too.
inline bool closes(const FloatProblem& problem, double bound, double charge) {
  return bound > problem.caution * charge;
}

/// The same for a leaf in fractions, which has no charges but is slow to check. Where no node is
/// enclosed, linear programs find such leaves.
inline bool closes_in_fractions(const FloatProblem& problem, double bound, double charge) {
  return problem.is_enclosed() && bound > -problem.caution * charge * (63.0 / 64) &&
         problem.graph.products(problem.graph.last()) < 2'000'000;
}

/// The values of a node within a scope. The channels of one position of a convolution come
/// together, since their forms share a window.
Rows values_within(const FloatProblem& problem, const Bounds& bounds, std::size_t node,
                   Scope scope);

}  // namespace hullproof
