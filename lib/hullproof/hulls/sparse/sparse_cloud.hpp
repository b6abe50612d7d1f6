#pragma once

#include "hullproof/model/coordinates.hpp"

namespace hullproof {

/// Sparse points in doubles, on the columns that they use. They are not centred, which would fill
/// them in. Each column has length 1, so a rare word counts as much as a common one.
class SparseCloud {
 public:
  explicit SparseCloud(const Coordinates& coordinates);

  std::size_t size() const { return pattern_.starts.size() - 1; }
  std::size_t dimensions() const { return used_.size(); }
  std::size_t stored() const { return values_.size(); }

  double dot(std::size_t row, const double* direction) const {
    double sum = 0;
    for (std::size_t k = pattern_.starts[row]; k < pattern_.starts[row + 1]; ++k)
      sum += values_[k] * direction[pattern_.columns[k]];
    return sum;
  }
  /// sum += factor · point.
  void add(std::size_t row, double factor, double* sum) const {
    for (std::size_t k = pattern_.starts[row]; k < pattern_.starts[row + 1]; ++k)
      sum[pattern_.columns[k]] += factor * values_[k];
  }
  /// Calls visit(column, value) on each stored number.
  template <class Visit>
  void for_row(std::size_t row, const Visit& visit) const {
    for (std::size_t k = pattern_.starts[row]; k < pattern_.starts[row + 1]; ++k)
      visit(pattern_.columns[k], values_[k]);
  }
  double squared_length(std::size_t row) const;

  /// Integer weights for the coordinates. On a common scale, their product with each point is
  /// within `error` of the direction's.
  IntegerVector normal(const double* direction, double error) const;

 private:
  std::size_t source_dimensions_;
  Rows used_;
  Coordinates::Pattern pattern_;
  /// A value is its numerator times scale / 2^exponent, with those of its column.
  std::vector<double> values_;
  std::vector<long> exponents_;
  std::vector<double> scales_;
};

}  // namespace hullproof
