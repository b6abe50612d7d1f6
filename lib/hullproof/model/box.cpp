#include "hullproof/model/box.hpp"

#include <algorithm>

namespace hullproof {

bool Box::contains(const Vector& point) const {
  for (std::size_t j = 0; j < point.size(); ++j) {
    if (point[j] < least[j] || point[j] > most[j]) return false;
  }
  return true;
}

Coordinates Box::clip(const Coordinates& points) const {
  Vector limits = least;
  limits.insert(limits.end(), most.begin(), most.end());
  limits.push_back(fraction(1, points.denominator()));
  const ScaledVector common = over_common_denominator(limits);
  const IntegerVector& bounds = common.numerators;
  const std::size_t n = points.dimensions();
  IntegerVector cells;
  cells.reserve(points.size() * n);
  for (std::size_t row = 0; row < points.size(); ++row) {
    for (std::size_t j = 0; j < n; ++j) {
      const Integer value = points.numerator(row, j) * bounds.back();
      cells.push_back(std::clamp(value, bounds[j], bounds[n + j]));
    }
  }
  return {n, narrowest_cells(std::move(cells)), common.denominator};
}

}  // namespace hullproof
