#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hullproof {

/// Lawson and Hanson's non-negative least squares, min ‖Aλ − e‖ with λ ≥ 0 and e the last unit
/// vector, on columns that the caller offers one at a time. It keeps a thin QR factorisation of
/// the columns whose weight is positive.
class NonnegativeFit {
 public:
  /// Forgets all columns and keeps the memory.
  void reset(std::size_t length);

  /// Adds a column that has a positive product with the residual, and drops those whose weight
  /// falls to zero. False, with nothing changed, if rounding errors rule the column out.
  bool add(std::uint32_t id, const double* column);
  /// Removes from the residual the rounding errors that lie in the span of the columns.
  void clean_residual();

  std::span<const double> residual() const { return residual_; }
  double squared_residual() const;
  const std::vector<std::uint32_t>& ids() const { return ids_; }
  const std::vector<double>& weights() const { return weights_; }

 private:
  double* q(std::size_t k) { return &q_[k * length_]; }
  double* r(std::size_t k) { return &r_[k * (length_ + 1)]; }
  void project_out(std::span<double> x, std::size_t count, double* coefficients);
  void solve_unconstrained();
  void restore_positive_weights();
  void remove(std::size_t position);

  std::size_t length_ = 0;
  /// Both column-major, and grown as columns arrive.
  std::vector<double> q_;
  std::vector<double> r_;
  std::vector<double> residual_;
  std::vector<std::uint32_t> ids_;
  std::vector<double> weights_;
  std::vector<double> scratch_;
};

}  // namespace hullproof
