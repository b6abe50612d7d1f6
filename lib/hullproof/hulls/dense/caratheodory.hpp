#pragma once

#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Cuts the support of a proposed overlap down to at most n + 2 points.
void reduce_support(const Sides& sides, Proposal& overlap, const Budget& budget);

}  // namespace hullproof
