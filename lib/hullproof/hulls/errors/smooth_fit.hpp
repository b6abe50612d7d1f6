#pragma once

#include "hullproof/hulls/dense/frame.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Minimises Σ loss(margin) + ridge · ‖w‖²/2 by L-BFGS. The weights (w, b) are those of a frame
/// that whitens dense points.
class SmoothFit {
 public:
  enum class Loss {
    /// log(1 + e^−margin).
    logistic,
    /// 1/(1 + e^margin).
    sigmoid,
  };

  /// The sides must outlive it.
  SmoothFit(const Sides& sides, const Budget& budget);

  /// Takes a few dozen steps at most. Throws OutOfTime.
  void descend(Loss loss, double ridge, std::vector<double>& weights) const;
  /// The weights as a plane of the cloud.
  std::vector<double> plane(std::vector<double> weights) const;

 private:
  double value(Loss loss, double ridge, const std::vector<double>& weights,
               std::vector<double>& gradient) const;

  const Sides& sides_;
  const Budget& budget_;
  Frame frame_;
  /// Where the frame puts the cloud's origin.
  std::vector<double> origin_;
};

}  // namespace hullproof
