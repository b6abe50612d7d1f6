// Proofs that a symmetric matrix M is positive semidefinite: L and D ≥ 0 such that M − LDLᵀ is
// diagonally dominant. The functions read M's lower triangle, and throw OutOfTime.
#pragma once

#include <optional>

#include "hullproof/distances/audit/scaled_matrix.hpp"

namespace hullproof {

struct SemidefiniteWitness {
  std::size_t columns = 0;
  /// The rows of L over `denominator`, each without its last zeros.
  std::vector<IntegerVector> factor;
  Integer denominator = 1;
  /// Empty for the identity.
  Vector diagonal;
};

/// For a matrix with room to spare: a Cholesky factor in fixed point, with more bits as needed.
std::optional<SemidefiniteWitness> definite_witness(const ScaledMatrix& m, const Budget& budget);
/// For one that may be singular, if it is diagonally dominant or small: an exact LDLᵀ.
std::optional<SemidefiniteWitness> tight_witness(const ScaledMatrix& m, const Budget& budget);

/// Moves the deadline forward by the time that the checker takes for witnesses with so many rows,
/// which is ten times that of finding them. False, and no change, unless a quarter of the time
/// stays.
bool plan_check(const std::vector<std::size_t>& rows, Budget& budget);

}  // namespace hullproof
