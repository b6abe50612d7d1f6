#pragma once

#include <functional>

#include "hullproof/testing/solvers/judgement.hpp"

namespace hullproof {

using Solver = std::function<SolverAnswer(const Points&)>;

/// Removes points and columns for as long as the solver shows the same fault, judged against the
/// exact answer of each smaller instance. No number is changed, so floats stay floats. It stops
/// early after `most_calls` calls, or when the budget ends.
Points shrink_failure(Points points, Fault fault, const Solver& solver, std::size_t most_calls,
                      const Budget& budget = {});

}  // namespace hullproof
