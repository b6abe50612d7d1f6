#include "hullproof/regions/nearest_offset.hpp"

#include <optional>

#include "hullproof/exact/linear_system.hpp"

namespace hullproof {

/// The combination of `normals_` that is nearest to one more.
Vector NearestOffset::shares_of(const IntegerVector& normal, const Budget& budget) const {
  if (normals_.empty()) return {};
  IntegerMatrix rows(normals_.size(), normal.size());
  IntegerVector products(normals_.size());
  for (std::size_t k = 0; k < normals_.size(); ++k) {
    for (std::size_t j = 0; j < normal.size(); ++j) {
      rows(k, j) = normals_[k][j];
      products[k] += normals_[k][j] * normal[j];
    }
  }
  const ScaledVector found = solve(row_products(rows), products, budget).value();
  Vector shares;
  for (const Integer& share : found.numerators)
    shares.push_back(fraction(share, found.denominator));
  return shares;
}

bool NearestOffset::add(const OffsetLimit& limit, const Budget& budget) {
  if (dot(limit.normal, point_) <= limit.bound) return false;
  const auto [normal, scale] = over_common_denominator(limit.normal);
  for (Rational own = 0;;) {
    const Vector shares = shares_of(normal, budget);
    Vector direction(normal.begin(), normal.end());
    for (std::size_t k = 0; k < shares.size(); ++k) {
      for (std::size_t j = 0; j < direction.size(); ++j) direction[j] -= shares[k] * normals_[k][j];
    }
    // The step ends on the new limit, or earlier where a multiplier reaches 0.
    std::optional<Rational> length;
    if (const Rational square = dot(direction, direction); square > 0)
      length = (dot(limit.normal, point_) - limit.bound) * scale / square;
    std::optional<std::ptrdiff_t> released;
    for (std::ptrdiff_t k = 0; k < std::ssize(shares); ++k) {
      if (shares[k] <= 0 || (length && multipliers_[k] >= *length * shares[k])) continue;
      length = multipliers_[k] / shares[k];
      released = k;
    }
    if (!length) return false;
    const Rational& step = *length;
    for (std::size_t j = 0; j < direction.size(); ++j) point_[j] -= step * direction[j];
    for (std::size_t k = 0; k < shares.size(); ++k) multipliers_[k] -= step * shares[k];
    own += step;
    if (!released) {
      normals_.push_back(normal);
      multipliers_.push_back(own);
      return true;
    }
    normals_.erase(normals_.begin() + *released);
    multipliers_.erase(multipliers_.begin() + *released);
  }
}

}  // namespace hullproof
