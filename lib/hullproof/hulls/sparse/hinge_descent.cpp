#include "hullproof/hulls/sparse/hinge_descent.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hullproof {

HingeDescent::HingeDescent(const SparseCloud& cloud, std::size_t count)
    : cloud_(cloud),
      row_factors_(cloud_.size()),
      margins_(cloud_.size()),
      squared_scales_(cloud_.dimensions() + 1, 1),
      plane_(squared_scales_.size()),
      downhill_(plane_),
      direction_(plane_) {
  squared_scales_.back() = 1.0 / cloud_.size();
  for (int round = 0; round < 3; ++round) equilibrate(count);
}

void HingeDescent::equilibrate(std::size_t count) {
  std::vector<double> sums(squared_scales_.size());
  for (std::size_t row = 0; row < cloud_.size(); ++row) {
    double squared = squared_scales_.back();
    cloud_.for_row(row, [&](std::size_t j, double x) { squared += squared_scales_[j] * x * x; });
    cloud_.for_row(row, [&](std::size_t j, double x) { sums[j] += x * x / squared; });
    sums.back() += 1 / squared;
    row_factors_[row] = (row < count ? 1 : -1) / std::sqrt(squared);
  }
  for (std::size_t j = 0; j < sums.size(); ++j) squared_scales_[j] = sums[j] > 0 ? 1 / sums[j] : 1;
}

// The loss is convex and piecewise quadratic along a line: Newton's method, within a bracket.
double HingeDescent::best_length(const std::vector<double>& slopes) const {
  double length = 0;
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 30; ++round) {
    double fall = 0;
    double curvature = 0;
#pragma omp simd reduction(+ : fall, curvature)
    for (std::size_t row = 0; row < slopes.size(); ++row) {
      const double shortfall = 1 - margins_[row] - length * slopes[row];
      const double slope = shortfall > 0 ? slopes[row] : 0;
      fall += slope * shortfall;
      curvature += slope * slope;
    }
    if (!(curvature > 0)) break;
    const double next = length + fall / curvature;
    if (std::abs(next - length) <= 1e-3 * length) return next;
    (fall > 0 ? low : high) = length;
    if (!(low < high)) break;
    length = low < next && next < high ? next : (low + high) / 2;
  }
  return length;
}

bool HingeDescent::step() {
  std::vector<double> downhill(plane_.size());
  double loss = 0;
  for (std::size_t row = 0; row < cloud_.size(); ++row) {
    const double shortfall = 1 - margins_[row];
    if (shortfall <= 0) continue;
    loss += shortfall * shortfall;
    cloud_.add(row, shortfall * row_factors_[row], downhill.data());
    downhill.back() += shortfall * row_factors_[row];
  }
  double now = 0;
  double across = 0;
  double before = 0;
  for (std::size_t j = 0; j < downhill.size(); ++j) {
    now += squared_scales_[j] * downhill[j] * downhill[j];
    across += squared_scales_[j] * downhill[j] * downhill_[j];
    before += squared_scales_[j] * downhill_[j] * downhill_[j];
  }
  // No plane of length 1 has margins above √(now / loss).
  if (!(now > 1e-16 * loss)) return false;
  // Polak and Ribière's rule.
  const double kept = before > 0 ? std::max(0.0, (now - across) / before) : 0;
  for (std::size_t j = 0; j < downhill.size(); ++j)
    direction_[j] = squared_scales_[j] * downhill[j] + kept * direction_[j];
  downhill_ = std::move(downhill);

  std::vector<double> slopes(cloud_.size());
  for (std::size_t row = 0; row < slopes.size(); ++row)
    slopes[row] = row_factors_[row] * (cloud_.dot(row, direction_.data()) + direction_.back());
  const double length = best_length(slopes);
  for (std::size_t j = 0; j < plane_.size(); ++j) plane_[j] += length * direction_[j];
  for (std::size_t row = 0; row < slopes.size(); ++row) margins_[row] += length * slopes[row];
  return true;
}

std::size_t HingeDescent::wrong() const {
  // Margins aim at 1, and much thinner ones would only need longer weights.
  return std::ranges::count_if(margins_, [](double margin) { return !(margin > 0.01); });
}

void HingeDescent::give_up(std::size_t row) {
  row_factors_[row] = 0;
  margins_[row] = 1;
  std::ranges::fill(downhill_, 0.0);
}

Rows HingeDescent::worst_first() const {
  Rows order = run_of_rows(cloud_.size());
  std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return margins_[row]; });
  return order;
}

}  // namespace hullproof
