// `separate` for callers that ask many questions about one cloud.
#pragma once

#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/hulls/separation.hpp"

namespace hullproof {

/// The first floating-point attempt, by the search that suits the size. In a sparse cloud it stalls
/// at once, and leaves all to `decide`.
Proposal propose(const Sides& sides, const Budget& budget);

/// A hyperplane or an overlap. Throws OutOfTime.
Separation decide(const Sides& sides, const Budget& budget);
/// The same, from a proposal that is already at hand.
Separation decide(const Sides& sides, Proposal proposal, const Budget& budget);
/// The same for most points. On those whose numbers span too many magnitudes for doubles, it only
/// looks briefly for a hyperplane, and may leave the question undecided.
Separation decide_if_easy(const Sides& sides, Proposal proposal, const Budget& budget);

}  // namespace hullproof
