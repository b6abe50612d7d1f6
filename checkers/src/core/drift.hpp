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
  /// A node turns a change of the earlier values by e into one of at most gain · e, and gives at
  /// most `offset` where they are all 0.
  struct Step {
    Integer gain;
    Integer offset;
    Rational doubt;
  };

  /// None if the graph has no doubts.
  std::vector<Step> steps_;
};

}  // namespace hullproof_check
