// The paper's question on a given network: what does each layer do to the separability of the
// classes, and to distances?
#pragma once

#include "hullproof/distance/distances.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

struct ProbedNode {
  std::size_t node = 0;
  /// For every pair of classes, on the values of the node.
  std::vector<Finding> findings = {};
  /// From the input to the node. Not for node 0, nor if all points are the same.
  std::optional<Distortion> distortion = {};
};

/// What the budget does not reach stays undecided, or is missing; margins come after all verdicts.
/// All distortions are over the same rows. Throws InputError for too many images.
std::vector<ProbedNode> probe(const Graph& graph, const std::vector<std::size_t>& nodes,
                              const Points& points, bool with_margins, const Budget& budget = {});

}  // namespace hullproof
