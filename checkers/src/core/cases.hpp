// What a claim about a region rules out. A case is some inequalities g ≤ 0 or g < 0 that hold at
// once, each g being affine in the outputs and inputs.
#pragma once

#include "graph.hpp"

namespace hullproof_check {

struct Cases {
  /// Gives every g, as one more node after the network's output.
  Affine node;
  /// Case k is the values starts[k] … starts[k + 1] − 1 of that node.
  Indices starts = {0};
  std::vector<bool> strict = {};

  std::size_t size() const { return starts.size() - 1; }
  /// "y0 - y1 <= 0 and y2 < 0", cut short if it is long. Long right sides are rounded that way.
  std::string name(std::size_t k, Round side) const;
};

/// From the key `cases`.
Cases read_cases(const Object& claim, const Graph& graph);
/// For each other output: it is at least as large as `winner`.
Cases rivals_of(std::size_t winner, const Graph& graph);

}  // namespace hullproof_check
