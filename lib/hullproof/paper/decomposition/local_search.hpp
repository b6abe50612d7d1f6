#pragma once

#include "hullproof/paper/decomposition/draft.hpp"

namespace hullproof {

/// Lowers the number of parts of a draft in which no two overlap. `effort` scales how long it
/// tries. It leaves such a draft also when the budget ends, and does not throw OutOfTime.
void dissolve_parts(const Cloud& cloud, Draft& draft, double effort, const Budget& budget);

}  // namespace hullproof
