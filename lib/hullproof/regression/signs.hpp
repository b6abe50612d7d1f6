#pragma once

#include "hullproof/regression/row_sample.hpp"

namespace hullproof {

/// Fills in the estimates, with the sign proofs and the further directions that they need. `found`
/// has its first direction, if there is any, and the sample spans the free vectors. If the budget
/// runs out, some signs stay undecided.
void find_estimates(RowSample& sample, Divergence& found, const Budget& budget);

}  // namespace hullproof
