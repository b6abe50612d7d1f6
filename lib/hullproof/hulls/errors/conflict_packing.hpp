#pragma once

#include "hullproof/hulls/errors/subset_trials.hpp"

namespace hullproof {

struct SharedConflict {
  /// Rows that seem to overlap, in increasing order.
  Rows rows;
  double share = 1;
};

/// Conflicts whose shares have a large sum, and add up to at most about 1 on each row. `plane` has
/// few errors. It gives what it has when the budget ends.
std::vector<SharedConflict> pack_conflicts(const Sides& sides, const std::vector<double>& plane,
                                           const Budget& budget);

}  // namespace hullproof
