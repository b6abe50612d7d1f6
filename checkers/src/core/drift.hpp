// How far the true values of a graph with doubts can be from those of its listed weights.
#pragma once

#include "graph.hpp"

namespace hullproof_check {

class Drift {
 public:
  explicit Drift(const Graph& graph);

  /// For every value of every node, at any input with no magnitude above `size`.
  Rational within(Rational size) const;
  Rational at(const Matrix& inputs, std::size_t row) const;

 private:
  /// None if the graph has no doubts.
  std::vector<DriftStep> steps_;
};

}  // namespace hullproof_check
