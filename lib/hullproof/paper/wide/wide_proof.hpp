// Theorems 2, 4, 5 and 6 with room to spare: a cascade that is right within a radius of each hull.
#pragma once

#include "hullproof/paper/cascade/proof.hpp"
#include "hullproof/paper/wide/class_distances.hpp"

namespace hullproof {

struct WideProof {
  /// The separators' clearances hold on the widened hulls.
  Proof proof;
  /// In the Euclidean norm.
  Rational radius;
};

/// For disjoint classes, and a radius below half of their least distance δ. Without one it is at
/// least 0.3δ. Throws OutOfTime, and InputError if the radius leaves too many parts or no room.
WideProof prove_wide(const Points& points, const ClassDistances& distances,
                     const std::optional<Rational>& radius, double effort, const Budget& budget);

}  // namespace hullproof
