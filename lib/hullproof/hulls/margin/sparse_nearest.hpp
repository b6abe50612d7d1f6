#pragma once

#include "hullproof/hulls/selection.hpp"

namespace hullproof {

/// A point of each side's hull, about as near to each other as doubles can find. The points are
/// sparse, and the hulls are disjoint. It gives the best so far when the budget ends.
std::pair<Combination, Combination> nearly_nearest_points(const Selection& all,
                                                          const Budget& budget);

}  // namespace hullproof
