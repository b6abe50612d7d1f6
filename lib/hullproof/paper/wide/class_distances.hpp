// The distance δ from each class to the rest. No layers that stretch no distance give a wider
// margin, and no classifier is right within δ/2 of every point.
#pragma once

#include "hullproof/model/points.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// A point of a class and one of another, with no such pair nearer.
struct NearestPair {
  std::uint32_t own = 0;
  std::uint32_t foreign = 0;
  Rational squared;
};

struct ClassDistances {
  /// One for each class.
  std::vector<NearestPair> nearest;
  /// About the median, over all points, of the distance to the nearest of another class.
  Rational usual;

  const NearestPair& least() const;
};

/// Throws InputError if the pairs of points are too many to look at.
void require_few_pairs(const Points& points);
/// Throws OutOfTime.
ClassDistances class_distances(const Points& points, const Budget& budget = {});

}  // namespace hullproof
