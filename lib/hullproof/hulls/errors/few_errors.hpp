#pragma once

#include "hullproof/hulls/errors/subset_trials.hpp"

namespace hullproof {

/// A plane (w, b) of the cloud that gets few points wrong: at worst, the smaller side. It gives the
/// best so far when the budget ends.
std::vector<double> plane_with_few_errors(const Sides& sides, const Budget& budget);

}  // namespace hullproof
