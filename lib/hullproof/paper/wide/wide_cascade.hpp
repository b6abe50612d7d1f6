// Theorem 11 with a wide margin.
#pragma once

#include "hullproof/paper/orthogonal/orthogonal_cascade.hpp"
#include "hullproof/paper/wide/class_distances.hpp"

namespace hullproof {

/// Layers that are tuned for the smallest margin, or else those of `constructed`, a cascade whose
/// distances are not measured yet, if its own smallest margin is wider. Nothing if there are
/// neither. `effort` scales the tuning.
std::optional<OrthogonalCascade> wide_cascade(const Points& points, const ClassDistances& distances,
                                              std::optional<OrthogonalCascade> constructed,
                                              double effort, const Budget& budget);

}  // namespace hullproof
