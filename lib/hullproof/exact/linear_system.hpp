// Exact linear algebra over the integers.
#pragma once

#include <optional>

#include "hullproof/exact/number.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

class IntegerMatrix {
 public:
  IntegerMatrix(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), cells_(rows * columns) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  Integer& operator()(std::size_t i, std::size_t j) { return cells_[i * columns_ + j]; }
  const Integer& operator()(std::size_t i, std::size_t j) const { return cells_[i * columns_ + j]; }

 private:
  std::size_t rows_;
  std::size_t columns_;
  IntegerVector cells_;
};

/// A solution of Ax = b, for A of any shape and rank, or nothing if there is none.
std::optional<ScaledVector> solve(const IntegerMatrix& a, const IntegerVector& b,
                                  const Budget& budget = {});
std::size_t rank(const IntegerMatrix& a);
/// A basis of the vectors with Ax = 0.
std::vector<IntegerVector> kernel(const IntegerMatrix& a);
/// AAᵀ: the dot products of the rows.
IntegerMatrix row_products(const IntegerMatrix& a);

}  // namespace hullproof
