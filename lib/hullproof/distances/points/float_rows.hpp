// Exact points, moved and scaled exactly, and then rounded once.
#pragma once

#include <Eigen/Core>

#include "hullproof/model/graph.hpp"

namespace hullproof {

/// Point i is origin() + unit() · column(i), where the origin is point 0.
class FloatRows {
 public:
  explicit FloatRows(const Coordinates& points);
  /// Of the values of a node, which are never all held exactly. Throws OutOfTime.
  FloatRows(const Graph& graph, std::size_t node, const Coordinates& inputs, const Budget& budget);

  Eigen::Index dimensions() const { return static_cast<Eigen::Index>(origin_.size()); }
  Eigen::VectorXd column(std::uint32_t row) const;
  double along(const Eigen::VectorXd& normal, std::uint32_t row) const;
  /// All columns, after the first constructor.
  const Eigen::MatrixXd& doubles() const { return doubles_; }

  const Vector& origin() const { return origin_; }
  const Rational& unit() const { return unit_; }
  /// A bound on what rounding adds to `along` a normal of length 1, or to a mean of columns.
  /// It is infinite if the points span more than the range of the floats.
  double error() const;

 private:
  /// The first row of `block` is the origin, and the others become the columns from `begin` on.
  void store(const Coordinates& block, std::size_t begin);
  void choose_unit(const Coordinates& block);

  Vector origin_;
  long shift_ = 0;
  Rational unit_;
  double longest_ = 0;
  /// One of the two is empty.
  Eigen::MatrixXd doubles_;
  Eigen::MatrixXf singles_;
};

/// The nearest integers to a multiple of `values` whose largest magnitude has this many bits.
IntegerVector rounded_direction(const Eigen::VectorXd& values, int bits);

}  // namespace hullproof
