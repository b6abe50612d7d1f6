// The floating-point search behind the lower bound on a graph's Lipschitz constant.
#pragma once

#include "hullproof/distances/audit/steep_input.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

class GraphClimber {
 public:
  /// It refers to the graph.
  explicit GraphClimber(const Graph& graph);

  /// Gives the best so far when the budget ends. The gain is 0 if doubles see no slope.
  SteepInput find_steep_input(const Budget& budget) const;
  /// The steepest direction at one input, by power iteration from `direction`.
  SteepInput steepest_direction(const Eigen::VectorXd& input, const Eigen::VectorXd& direction,
                                const Budget& budget) const;

 private:
  struct Team;
  void measure(double softness, Team& team) const;

  const Graph& graph_;
  /// By node, and then by operand.
  std::vector<std::vector<Eigen::VectorXd>> weights_;
  std::vector<Eigen::VectorXd> biases_;
  /// The products of one pass, with as many more as its other work takes.
  double work_ = 0;
};

}  // namespace hullproof
