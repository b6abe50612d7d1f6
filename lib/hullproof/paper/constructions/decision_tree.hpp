// A network can do what a decision tree does: the tree's leaves are a DCHD.
#pragma once

#include "hullproof/paper/cascade/proof.hpp"

namespace hullproof {

/// Grows a tree on single columns until its leaves are pure. The leaves are the proof's DCHD, and
/// the tree's thresholds the first layer of its cascade. Throws OutOfTime.
Proof prove_with_tree(const Points& points, const Budget& budget = {});

}  // namespace hullproof
