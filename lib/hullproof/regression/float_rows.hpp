// Rows of integers as the floating-point searches on a cone see them.
#pragma once

#include <Eigen/Core>
#include <optional>

#include "hullproof/exact/sparse_vector.hpp"
#include "hullproof/model/coordinates.hpp"

namespace hullproof {

/// Each column is scaled by a power of two, and then each row to length 1. That changes no sign of
/// a product, and no row from one that cancels with others to one that does not.
class FloatRows {
 public:
  FloatRows() = default;
  /// No row is 0. These rows fix the scales of the columns.
  FloatRows(const std::vector<SparseVector>& rows, std::size_t columns);
  void append(const std::vector<SparseVector>& rows);
  /// Other rows, with the same scales.
  FloatRows alike(const std::vector<SparseVector>& rows) const;
  FloatRows select(const Rows& positions) const;

  std::size_t size() const { return rows_.size(); }
  std::size_t columns() const { return exponents_.size(); }
  Eigen::VectorXd row(std::size_t i) const;
  double product(std::size_t i, const Eigen::VectorXd& point) const;
  Eigen::VectorXd products(const Eigen::VectorXd& point) const;
  /// Σ weights[i] · row i.
  Eigen::VectorXd sum(const Eigen::VectorXd& weights) const;
  /// The x with Σ weights[i] · (row i · x) · row i = right, and a slight ridge in case the rows
  /// do not span all. Nothing if rounding errors defeat that.
  std::optional<Eigen::VectorXd> solve_normal(const Eigen::VectorXd& weights,
                                              const Eigen::VectorXd& right) const;

  /// Short integers that are to the exact rows nearly what a point is to these, on which it is
  /// positive.
  IntegerVector rounded(const Eigen::VectorXd& point) const;
  /// The point that is to these rows what the integers are to the exact ones.
  Eigen::VectorXd point_of(const Vector& exact) const;
  /// The weight of an exact row that has the effect of this weight on row i.
  Rational exact_weight(std::size_t i, double weight) const;

 private:
  struct Row {
    Eigen::VectorXd values;
    /// The column of each value, unless the row is stored in full.
    Rows columns;
    /// After the columns' scales, it was divided by length · 2^exponent.
    double length;
    long exponent;
  };
  Eigen::MatrixXd normal_matrix(const Eigen::VectorXd& weights) const;

  std::vector<long> exponents_;
  std::vector<Row> rows_;
};

}  // namespace hullproof
