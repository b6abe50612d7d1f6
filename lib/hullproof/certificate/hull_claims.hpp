// Claims about two hulls. The sets come from class_set and row_set.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/hulls/class_questions.hpp"

namespace hullproof {

struct ClassEvidence;
struct ErrorBounds;

nlohmann::json encode_hyperplane(const Hyperplane& hyperplane);
/// An object with `first_point` and `second_point`.
nlohmann::json encode_combinations(const Combination& first, const Combination& second);

nlohmann::json separation_claim(nlohmann::json first, nlohmann::json second,
                                const Hyperplane& hyperplane, std::size_t depth = 0);
nlohmann::json overlap_claim(nlohmann::json first, nlohmann::json second, const Overlap& overlap,
                             std::size_t depth = 0);
nlohmann::json margin_claim(nlohmann::json first, nlohmann::json second, const Margin& margin,
                            std::size_t depth = 0);

/// Adds the claims of each finding that is decided. `depth` counts the layers that were applied.
void add_findings(Certificate& certificate, const Points& points,
                  const std::vector<Finding>& findings, std::size_t depth = 0);
void add_errors(Certificate& certificate, const Points& points, const Question& question,
                const ErrorBounds& bounds, std::size_t depth = 0);
Certificate certify(const Points& points, const std::vector<Finding>& findings);
Certificate certify(const Points& points, const ClassEvidence& found);

}  // namespace hullproof
