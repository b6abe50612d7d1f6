// The floating-point search behind the lower bound on the Lipschitz constant.
#pragma once

#include "hullproof/distances/audit/float_layer.hpp"

namespace hullproof {

/// Where the search may go; infinite where there is no limit.
struct FloatBox {
  Eigen::VectorXd least;
  Eigen::VectorXd most;
};

/// An input and a direction at which the network changes fast.
struct SteepInput {
  Eigen::VectorXd input;
  Eigen::VectorXd direction;
  /// ‖Δz‖/‖Δx‖ of the scaled layers.
  double gain = 0;
  /// How far the input can move in that direction before a unit changes sign.
  double reach = 0;
};

/// Gives the best so far when the budget ends. Without `climb`, any input will do.
SteepInput find_steep_input(const std::vector<FloatLayer>& layers, const FloatBox& box, bool climb,
                            const Budget& budget);
/// The steepest direction at one input, by power iteration from `direction`.
SteepInput steepest_direction(const std::vector<FloatLayer>& layers, const FloatBox& box,
                              const Eigen::VectorXd& input, const Eigen::VectorXd& direction);

}  // namespace hullproof
