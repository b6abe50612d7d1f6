#pragma once

#include "hullproof/exact/linear_system.hpp"
#include "hullproof/model/network.hpp"

namespace hullproof {

/// A rational matrix as integers over one positive denominator.
struct ScaledMatrix {
  IntegerMatrix numerators;
  Integer denominator = 1;

  ScaledMatrix(std::size_t rows, std::size_t columns) : numerators(rows, columns) {}
  /// The weights, one unit a row.
  ScaledMatrix(const std::vector<Unit>& units, std::size_t inputs);

  std::size_t rows() const { return numerators.rows(); }
  std::size_t columns() const { return numerators.columns(); }
  Rational at(std::size_t i, std::size_t j) const {
    return fraction(numerators(i, j), denominator);
  }

  /// Adds factor · block, whose first entry lies at (row, column).
  void add(const Rational& factor, const ScaledMatrix& block, std::size_t row = 0,
           std::size_t column = 0);
};

ScaledMatrix diagonal_matrix(const Vector& entries);
ScaledMatrix transposed(const ScaledMatrix& a);
/// Quick where `a` is sparse or has few columns.
ScaledMatrix product(const ScaledMatrix& a, const ScaledMatrix& b);
/// AAᵀ.
ScaledMatrix row_products(const ScaledMatrix& a);

}  // namespace hullproof
