// The widest empty band between two sets of points, in doubles and only as closely as is asked.
#pragma once

#include <Eigen/Core>
#include <array>
#include <cmath>

#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// The search ends once any of these is reached, or rounding errors stall it.
struct BandGoal {
  /// The width is within this share of the distance.
  double tolerance;
  /// The width is at least this.
  double enough = HUGE_VAL;
  /// The distance is below this.
  double hopeless = 0;
};

struct FloatBand {
  /// Of length 1, towards the first set. Empty unless `width` is positive.
  Eigen::VectorXd normal;
  double width = 0;
  /// Between a point of each hull, which have these weights on these rows.
  double distance = HUGE_VAL;
  std::array<Rows, 2> rows;
  std::array<std::vector<double>, 2> weights;
};

/// The sides are those of an IsometricCloud. Throws OutOfTime.
FloatBand widest_band(const Sides& sides, const BandGoal& goal, const Budget& budget);
/// The same in extended precision, several times slower. Dot products in doubles lose a band that
/// is thinner than about a ten-millionth of the points' spread.
FloatBand widest_thin_band(const Sides& sides, const BandGoal& goal, const Budget& budget);

/// The least of direction · x on the first side, and the greatest on the second.
std::pair<double, double> inner_edges(const Sides& sides, const Eigen::VectorXd& direction);
/// The nearest integers to a multiple of `values` whose largest magnitude has this many bits.
IntegerVector rounded_direction(const Eigen::VectorXd& values, int bits);

/// A column for each point.
inline Eigen::Map<const Eigen::MatrixXd> columns_of(const IsometricCloud& cloud) {
  const auto n = static_cast<Eigen::Index>(cloud.dimensions());
  return {cloud.doubles().data(), n, std::ssize(cloud.doubles()) / n};
}

}  // namespace hullproof
