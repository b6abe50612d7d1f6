// The bounds with which a proof starts: intervals for each node, and then a pass for each end on
// which a relaxation depends.
#pragma once

#include <functional>

#include "hullproof/engine/bounds.hpp"
#include "hullproof/regions/proof_steps.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Called before the passes of each node, with about their work. It may throw.
using BeforePasses = std::function<void(double work)>;

/// It writes the tokens too. Throws OutOfTime.
Bounds first_bounds(const FloatProblem& problem, ProofSteps& steps, const Budget& budget,
                    const BeforePasses& before_passes = {});

/// Gives the problem the grid that holds numbers up to `largest`, and returns its binary places.
int choose_grid(FloatProblem& problem, double largest);
/// The first bounds, on a `grid` that holds them and `largest`. Nothing if there is none.
std::optional<Bounds> bounds_on_grid(FloatProblem& problem, ProofSteps& steps,
                                     std::optional<int>& grid, const Budget& budget,
                                     const BeforePasses& before_passes = {}, double largest = 0);

}  // namespace hullproof
