// `separate` for callers that ask many questions about one cloud.
#pragma once

#include "hullproof/separation/proposal.hpp"
#include "hullproof/separation/separation.hpp"

namespace hullproof {

/// The first floating-point attempt, by the search that suits the size.
Proposal propose(const Sides& sides, const Budget& budget);

/// A hyperplane or an overlap. Throws OutOfTime.
Separation decide(const Sides& sides, const Budget& budget);
/// The same, from a proposal that is already at hand.
Separation decide(const Sides& sides, Proposal proposal, const Budget& budget);

}  // namespace hullproof
