#include "hullproof/hulls/sparse/sparse_cloud.hpp"

#include <algorithm>
#include <cmath>

#include "hullproof/hulls/selection.hpp"
#include "hullproof/model/sparse_points.hpp"

namespace hullproof {
namespace {

/// A mantissa below 1 in magnitude, and its exponent.
std::pair<double, long> split_cell(const Integer& cell) {
  long exponent = 0;
  const double mantissa = mpz_get_d_2exp(&exponent, cell.get_mpz_t());
  return {mantissa, exponent};
}

template <class Cell>
std::pair<double, long> split_cell(Cell cell) {
  int exponent = 0;
  const double mantissa = std::frexp(static_cast<double>(cell), &exponent);
  return {mantissa, exponent};
}

}  // namespace

SparseCloud::SparseCloud(const Coordinates& coordinates)
    : source_dimensions_(coordinates.dimensions()) {
  Compacted own = compacted(coordinates, run_of_rows(coordinates.size()));
  used_ = std::move(own.columns);
  pattern_ = *own.points.pattern();
  const Rows& columns = pattern_.columns;
  exponents_.resize(used_.size());
  scales_.resize(used_.size());
  const auto round = [&](const auto& cells) {
    for (std::size_t k = 0; k < cells.size(); ++k)
      exponents_[columns[k]] = std::max(exponents_[columns[k]], split_cell(cells[k]).second);
    for (std::size_t k = 0; k < cells.size(); ++k) {
      const auto [mantissa, exponent] = split_cell(cells[k]);
      values_.push_back(std::scalbln(mantissa, exponent - exponents_[columns[k]]));
      scales_[columns[k]] += values_[k] * values_[k];
    }
  };
  std::visit(round, own.points.stored());
  for (double& scale : scales_) scale = scale > 0 ? 1 / std::sqrt(scale) : 1;
  for (std::size_t k = 0; k < values_.size(); ++k) values_[k] *= scales_[columns[k]];
}

double SparseCloud::squared_length(std::size_t row) const {
  double sum = 0;
  for (std::size_t k = pattern_.starts[row]; k < pattern_.starts[row + 1]; ++k)
    sum += values_[k] * values_[k];
  return sum;
}

IntegerVector SparseCloud::normal(const double* direction, double error) const {
  std::size_t longest = 1;
  for (std::size_t row = 0; row < size(); ++row)
    longest = std::max(longest, pattern_.starts[row + 1] - pattern_.starts[row]);
  // Each term of a product is rounded by less than half of 2^−bits.
  const int bits = std::ilogb(std::min(longest / error, 1e30));
  const long widest = std::ranges::max(exponents_);
  IntegerVector weights(used_.size());
  for (std::size_t j = 0; j < used_.size(); ++j) {
    const double weight = std::round(std::ldexp(direction[j] * scales_[j], bits));
    if (std::isnormal(weight)) weights[j] = Integer(weight) << (widest - exponents_[j]);
  }
  return spread_out(std::move(weights), used_, source_dimensions_);
}

}  // namespace hullproof
