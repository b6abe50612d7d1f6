// Proofs that a symmetric matrix is positive semidefinite.
#pragma once

#include <functional>
#include <map>

#include "object.hpp"

namespace hullproof_check {

/// The entry at (i, j), j ≤ i, of a symmetric matrix.
using Symmetric = std::function<Rational(std::size_t, std::size_t)>;

/// From the witness under `key`.
void require_semidefinite(const Object& owner, const char* key, std::size_t n,
                          const Symmetric& matrix);
std::size_t semidefinite_rank(const Matrix& matrix);

/// A sparse quadratic form, built from products of linear ones.
class QuadraticForm {
 public:
  /// Coefficients, by variable.
  using Linear = std::vector<std::pair<std::size_t, Rational>>;

  /// Adds factor · a · b.
  void add(const Rational& factor, const Linear& a, const Linear& b);
  /// Rejects unless the diagonal dominates each row, which makes the form semidefinite.
  void require_dominant() const;

 private:
  /// By (i, j) with j ≤ i, the coefficient of xᵢxⱼ.
  std::map<std::pair<std::size_t, std::size_t>, Rational> terms_;
};

}  // namespace hullproof_check
