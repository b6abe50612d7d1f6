// Distances and orthogonal cascades, for people and for --json.
#pragma once

#include "answer.hpp"
#include "hullproof/paper/orthogonal/orthogonal_cascade.hpp"

namespace hullproof::cli {

/// The value of the key `distortion`.
nlohmann::json distortion_fields(const Points& points, const std::optional<Distortion>& distortion);
/// Adds `distortion` and `margins`. `contraction` says that the layers stretch no distance.
void describe_distances(const Points& points, const Distances& distances, bool contraction,
                        Answer& answer);
void describe_cascade(const Points& points, const OrthogonalCascade& cascade, Answer& answer);

}  // namespace hullproof::cli
