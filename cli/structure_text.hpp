// DCHDs and their evidence, for people and for --json.
#pragma once

#include "answer.hpp"
#include "hullproof/paper/decomposition/structure.hpp"

namespace hullproof::cli {

/// Adds `parts`, which is null without a DCHD, and what else the structure has.
void describe_structure(const Points& points, const Structure& structure, Answer& answer);

}  // namespace hullproof::cli
