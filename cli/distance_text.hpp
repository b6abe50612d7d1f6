// Distances and orthogonal cascades, for people and for --json.
#pragma once

#include "export_option.hpp"
#include "hullproof/decomposition/structure.hpp"
#include "hullproof/distance/orthogonal_cascade.hpp"

namespace hullproof::cli {

/// Adds `distortion` and `margins`. `contraction` says that the layers stretch no distance.
void describe_distances(const Points& points, const Distances& distances, bool contraction,
                        Answer& answer);

/// Describes, exports and certifies the cascade, and prints the answer.
Exit finish_orthogonal(const Points& points, const OrthogonalCascade& cascade,
                       const Structure& structure, const ExportOption& onnx, const RunOptions& run,
                       Answer answer);

}  // namespace hullproof::cli
