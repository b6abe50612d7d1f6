#pragma once

#include <Eigen/Core>
#include <vector>

namespace hullproof {

/// Blocked LU with row pivoting that passes over dependent columns. It proposes a largest
/// nonsingular submatrix, preferring earlier columns, and solves systems with it. Eigen's
/// rank-revealing factorisations pivot by size and are not blocked.
class FloatEchelon {
 public:
  /// A column counts as dependent if elimination leaves no entry above `tolerance`.
  FloatEchelon(Eigen::MatrixXd matrix, double tolerance);

  std::size_t rank() const { return columns_.size(); }
  const std::vector<std::size_t>& rows() const { return rows_; }
  const std::vector<std::size_t>& columns() const { return columns_; }
  double log2_determinant() const;

  /// Right-hand sides are in the order of rows(), and solutions in the order of columns().
  void solve_in_place(Eigen::VectorXd& right) const;
  /// The same for the transpose, with the two orders exchanged.
  void solve_transposed_in_place(Eigen::MatrixXd& right) const;

 private:
  Eigen::MatrixXd factors_;
  std::vector<std::size_t> rows_;
  std::vector<std::size_t> columns_;
};

}  // namespace hullproof
