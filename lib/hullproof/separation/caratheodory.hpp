#pragma once

#include "hullproof/run/budget.hpp"
#include "hullproof/separation/proposal.hpp"

namespace hullproof {

/// Cuts the support of a proposed overlap down to at most n + 2 points.
void reduce_support(const Sides& sides, Proposal& overlap, const Budget& budget);

}  // namespace hullproof
