// The steps of a proof that take the rule's default choices.
#pragma once

#include <functional>

#include "hullproof/engine/sweep.hpp"
#include "hullproof/regions/proof_tree.hpp"

namespace hullproof {

/// Called for each tightened value, whose two forms lie in `lane` and the next.
using OnTightened =
    std::function<void(std::size_t value, const Batch<double>& at_input, std::size_t lane)>;

/// Tightens each node on which a relaxation depends, and writes the tokens. With `active_too`, that
/// includes the values that a rectifier hands on.
void tighten_again(const FloatProblem& problem, Bounds& bounds, bool active_too, ProofSteps& steps,
                   Sweep<double>& sweep, const OnTightened& on_tightened);

/// Some ends of a node's values: 2i stands for the lower end of value i, and 2i + 1 for its upper.
using SomeEnds = std::vector<std::uint32_t>;
SomeEnds both_ends(const Rows& values);

/// So many ends share a pass. It returns the largest charge, and reads only the bounds of earlier
/// nodes, so that threads can share a node.
double tighten_ends(const FloatProblem& problem, Bounds& bounds, std::size_t node,
                    std::span<const std::uint32_t> ends, std::size_t together, Sweep<double>& sweep,
                    const OnTightened& on_tightened = {});

/// Whether some relaxation would gain from tighter bounds on the node.
bool is_loose(const FloatProblem& problem, const Bounds& bounds, std::size_t node);
/// The positions of a convolution's result; 1 for any other node.
std::size_t area_of(const FloatNode& node);

/// Every step spends a digit on each listed unit. So this makes a list anew if there is none, or if
/// it is mostly of other units than the `unstable` ones.
void keep_list_short(const FloatProblem& problem, const Bounds& bounds, std::size_t unstable,
                     std::shared_ptr<const Listing>& listing, ProofSteps& steps);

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

/// The needed values of a node within a scope. The channels of one position of a convolution come
/// together, since their forms share a window.
Rows values_within(const FloatProblem& problem, const Bounds& bounds, std::size_t node,
                   Scope scope);

}  // namespace hullproof
