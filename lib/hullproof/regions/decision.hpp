// The course of one search: first bounds, attacks, and the two ways to split.
#pragma once

#include "hullproof/regions/search.hpp"

namespace hullproof {

/// Without `splits` it ends after the first bounds and an attack. Throws OutOfTime.
RegionOutcome decide_problem(FloatProblem& problem, const Budget& budget, bool in_fractions,
                             bool splits, const Elsewhere& elsewhere = {});

}  // namespace hullproof
