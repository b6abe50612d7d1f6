// The course of one search: first bounds, attacks, and the two ways to split.
#pragma once

#include "hullproof/regions/search.hpp"

namespace hullproof {

/// Without `splits` it ends after the first bounds and an attack. Throws OutOfTime.
RegionOutcome decide_problem(FloatProblem& problem, const Budget& budget, bool in_fractions,
                             bool splits, const Elsewhere& elsewhere = {});

/// For cases of one inequality each: lower bounds on their left sides, without any split. The
/// proof is for the cases from whose left sides those are taken off. Throws OutOfTime.
std::optional<RegionProof> bound_cases(FloatProblem& problem, const Budget& budget,
                                       std::vector<double>& least);
/// From where `decide_problem` has stopped on the same problem.
RegionOutcome go_on_with(FloatProblem& problem, const Unfinished& earlier, const Budget& budget,
                         const Elsewhere& elsewhere);

}  // namespace hullproof
