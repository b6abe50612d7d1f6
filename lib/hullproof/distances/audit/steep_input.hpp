// The floating-point search behind the lower bound on the Lipschitz constant.
#pragma once

#include <Eigen/Core>

#include "hullproof/engine/float_graph.hpp"
#include "hullproof/model/box.hpp"

namespace hullproof {

Eigen::VectorXd float_vector(const Vector& values);

/// An input and a direction at which the network changes fast.
struct SteepInput {
  Eigen::VectorXd input;
  Eigen::VectorXd direction;
  /// ‖Δz‖/‖Δx‖ over 2^exponent. It is 0 if doubles see no slope.
  double gain = 0;
  /// How far the input can move in that direction before it meets a kink.
  double reach = 0;
};

class SteepSearch {
 public:
  /// It stays a little inside the box, so that there is room for a second input.
  SteepSearch(const Graph& graph, const std::optional<Box>& box);

  /// Gives the best so far when the budget ends. Without `climb`, any input will do.
  SteepInput find(bool climb, const Budget& budget);
  /// The steepest direction at one input, by power iteration from `direction`.
  SteepInput steepest_at(const Eigen::VectorXd& input, const Eigen::VectorXd& direction,
                         const Budget& budget);

  long exponent = 0;

 private:
  struct Climbers;
  void place(Climbers& climbers);
  void measure(Climbers& climbers, std::optional<double> softness);

  FloatGraph graph_;
  /// Infinite where there is no limit.
  Eigen::VectorXd least_, most_;
  /// The products of one pass, with as many more as its other work takes.
  double work_ = 0;
  bool is_enclosed_ = false;
  double units_ = 0;
  std::vector<Batch<double>> values_, rates_, gradients_, pulls_;
};

}  // namespace hullproof
