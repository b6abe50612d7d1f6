// What to do where first bounds leave an enclosed node's domain, or pass the grid. On a smaller box
// they are tighter, so the box is cut until each part has bounds.
#pragma once

#include "hullproof/engine/bounds.hpp"
#include "hullproof/regions/proof_tree.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

struct Partition {
  struct Part {
    Region region;
    ProofNode* proof;
  };

  std::vector<Part> parts = {};
  /// As in Bounds, for all parts.
  double largest = 0;
  /// If the parts do not cover the region: a sentence that names the node, and an input if one is
  /// known at which it has no value.
  std::string obstacle = {};
  bool names_input = false;
};

/// Writes the splits into `proof`. Throws OutOfTime.
Partition partition_until_bounded(const FloatProblem& problem, ProofNode& proof,
                                  const Budget& budget);

}  // namespace hullproof
