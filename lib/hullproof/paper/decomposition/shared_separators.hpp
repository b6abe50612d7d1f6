#pragma once

#include "hullproof/paper/decomposition/draft.hpp"

namespace hullproof {

/// The exact test of a draft; nothing if two of its parts overlap after all. Throws OutOfTime.
std::optional<Decomposition> share_separators(const Cloud& cloud, Draft draft,
                                              const Budget& budget);

}  // namespace hullproof
