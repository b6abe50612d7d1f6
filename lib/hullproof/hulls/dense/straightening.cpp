#include "hullproof/hulls/dense/straightening.hpp"

#include <algorithm>
#include <cmath>

#include "hullproof/exact/float_echelon.hpp"
#include "hullproof/hulls/projection.hpp"

namespace hullproof {
namespace {

/// What a double's solution has right, with three bits to spare.
constexpr long factor_bits = 50;

/// Whether the function is almost constant on all the points, but not quite.
bool is_thin(const Sides& sides, const IntegerVector& weights, long full_bits) {
  const Extent first = extent(sides.cloud.exact(), sides.first, weights);
  const Extent second = extent(sides.cloud.exact(), sides.second, weights);
  const Integer range =
      std::max(first.highest, second.highest) - std::min(first.lowest, second.lowest);
  // A cancellation of 16 bits is no accident of the data.
  return range > 0 && static_cast<long>(bit_length(range)) < full_bits - 16;
}

}  // namespace

std::optional<Layer> straightening(const Sides& sides) {
  const std::size_t n = sides.dimensions();
  // A dependence in so many more rows than columns is likely one of all rows, and is then tested.
  // The limit on n is that of the other dense n × n steps.
  const std::size_t count = std::min(sides.size(), 4 * n + 64);
  if (n > 4096) return std::nullopt;
  // The constant comes first, and column j of the cloud at j + 1.
  Eigen::MatrixXd sample = Eigen::MatrixXd::Ones(n + 1, count);
  for (std::size_t k = 0; k < count; ++k)
    sides.cloud.load(sides.row(k * sides.size() / count), &sample(1, k));
  // The tolerance also catches columns that were computed in float32.
  const FloatEchelon echelon(sample.transpose(), 1e-6);
  const long widest = sides.cloud.largest_exponent();

  Layer map{n, {}, Activation::linear};
  bool changes = false;
  for (std::size_t j = 0; j < n; ++j) {
    map.units.push_back({{{j, 1}}, 0});
    if (std::ranges::binary_search(echelon.columns(), j + 1)) continue;
    Eigen::VectorXd factors = sample(j + 1, echelon.rows()).transpose();
    if (factors.isZero(0)) continue;
    echelon.solve_in_place(factors);
    // Larger factors come from a nearly singular sample, and have too few right digits.
    if (!(factors.lpNorm<1>() < 1e9)) continue;
    IntegerVector weights(n);
    weights[j] = Integer(1) << (factor_bits + widest - sides.cloud.exponent(j));
    for (std::size_t k = 1; k < echelon.rank(); ++k) {
      const std::size_t other = echelon.columns()[k] - 1;
      weights[other] = Integer(std::round(std::ldexp(-factors[k], factor_bits)))
                       << (widest - sides.cloud.exponent(other));
    }
    if (!is_thin(sides, weights, factor_bits + widest)) continue;
    map.units.back() = dense_unit({weights.begin(), weights.end()});
    changes = true;
  }
  return changes ? std::optional(std::move(map)) : std::nullopt;
}

}  // namespace hullproof
