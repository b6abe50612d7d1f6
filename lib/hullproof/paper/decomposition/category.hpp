// The paper's three categories of two disjoint classes.
#pragma once

#include "hullproof/paper/decomposition/small_decomposition.hpp"

namespace hullproof {

enum class Category { linearly_separable, convexly_separable, convexly_inseparable };

/// "linearly-separable", and so on.
const char* category_name(Category category);

/// A point of one class in the hull of the other.
struct InnerPoint {
  std::uint32_t row = 0;
  Combination hull;
};

/// Whether a DCHD of two classes can keep one of them whole.
struct ConvexSeparation {
  /// The smaller that was found, if either class can be whole.
  std::optional<Decomposition> decomposition;
  /// Otherwise, a point of each class in the other's hull.
  std::vector<InnerPoint> inner_points;
};

/// Throws OutOfTime.
ConvexSeparation separate_convexly(const Points& points, const RepeatedPoints& repeats,
                                   double effort = 1, const Budget& budget = {});

}  // namespace hullproof
