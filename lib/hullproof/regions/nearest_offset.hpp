// The point of some half-spaces that is nearest to 0, in fractions, by the dual method of Goldfarb
// and Idnani (1983). It decides whether a Euclidean ball meets a polyhedron, also if they touch.
#pragma once

#include "hullproof/exact/number.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// normal · x ≤ bound.
struct OffsetLimit {
  Vector normal;
  Rational bound;
};

class NearestOffset {
 public:
  explicit NearestOffset(std::size_t dimensions) : point_(dimensions) {}

  /// False unless the limit excludes `point` and has a point in common with the others. Those on
  /// which the new point does not rest are forgotten. Its length grows each time, so a caller that
  /// draws on finitely many comes to an end. Throws OutOfTime.
  bool add(const OffsetLimit& limit, const Budget& budget);
  const Vector& point() const { return point_; }

 private:
  Vector shares_of(const IntegerVector& normal, const Budget& budget) const;

  /// The point is minus the sum of these independent normals, each times its positive multiplier.
  std::vector<IntegerVector> normals_;
  Vector multipliers_;
  Vector point_;
};

}  // namespace hullproof
