#pragma once

#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/hulls/separation.hpp"

namespace hullproof {

/// The squared distance between two disjoint hulls, which is the squared width of the band of the
/// hard-margin SVM. The bounds are equal unless the budget ran out.
struct Margin {
  Rational lower;
  Rational upper;
  /// The empty band across this normal has the squared width `lower`.
  IntegerVector normal;
  /// A point of each hull, at the squared distance `upper`.
  Combination first;
  Combination second;
};

/// `separator` separates the two sets.
Margin margin(const Sides& sides, const Hyperplane& separator, const Budget& budget = {});
Margin margin(const Coordinates& coordinates, const Rows& first, const Rows& second,
              const Hyperplane& separator, const Budget& budget = {});

}  // namespace hullproof
