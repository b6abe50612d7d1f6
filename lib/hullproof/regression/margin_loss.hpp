// Newton's method on a loss like that of the regression itself. A row with the margin t pulls with
// the weight 1/(1 + t)², or 1 − 2t if t is negative. At a minimum the rows cancel under those
// weights. If there is none, each step adds half to the margins of the rows that can be separated,
// while the others converge.
#pragma once

#include "hullproof/regression/float_rows.hpp"

namespace hullproof {

/// The weights before a step, and the share of each that the step predicts to be left. The
/// predicted weights always cancel. A share is near 1 if the row has converged, and near 0 if it is
/// leaving.
struct Pulls {
  Eigen::ArrayXd weights;
  Eigen::ArrayXd kept;
};

/// Moves the point, and its margins with it. Each row counts `counts` times, which may be 0.
/// Nothing if rounding errors defeat it.
std::optional<Pulls> lower_loss(const FloatRows& rows, const Eigen::ArrayXd& counts,
                                Eigen::VectorXd& point, Eigen::ArrayXd& margins);

/// A multiple of an earlier point from which to go on with more rows; the origin if it is empty.
Eigen::VectorXd restart_from(const FloatRows& rows, const Eigen::VectorXd& earlier);

}  // namespace hullproof
