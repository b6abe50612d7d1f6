// The paper's question on a given network: what does each layer do to the separability of the
// classes, and to distances?
#pragma once

#include "hullproof/distances/points/distances.hpp"
#include "hullproof/hulls/class_evidence.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

struct ProbedNode {
  std::size_t node = 0;
  /// For every pair of classes, on the values of the node.
  std::vector<Finding> findings = {};
  /// From the input to the node. Not for node 0, nor if all points are the same.
  std::optional<Distortion> distortion = {};
  /// Where asked for and reached: one a finding, with a value if its classes overlap.
  std::vector<std::optional<ErrorBounds>> errors = {};
};

/// What the budget does not reach stays undecided, or is missing; measures come after all verdicts.
/// All distortions are over the same rows. Throws InputError for too many images.
std::vector<ProbedNode> probe(const Graph& graph, const std::vector<std::size_t>& nodes,
                              const Points& points, Measures measures, const Budget& budget = {});

}  // namespace hullproof
