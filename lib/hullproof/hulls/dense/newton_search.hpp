#pragma once

#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Whether Newton's method is the faster search for sides of this size.
bool newton_pays(const Sides& sides);

/// An overlap that it proposes may have more than n + 2 points; see reduce_support.
Proposal newton_search(const Sides& sides, const Budget& budget);

}  // namespace hullproof
