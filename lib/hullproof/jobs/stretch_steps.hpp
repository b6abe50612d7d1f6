// The two questions on distances at one node, and the bounds that their answers give.
#pragma once

#include "hullproof/jobs/local_audit.hpp"
#include "hullproof/jobs/ratio_steps.hpp"

namespace hullproof {

RatioQuestion most_stretch_at(std::size_t node, Norm measure, const RatioGoal& goal);
RatioQuestion least_stretch_at(std::size_t node, Norm measure, std::size_t regions);
/// Takes the finding's pair away, and writes what it shows.
void note_stretch(const ChangeRatio& ratio, PairFinding& finding, LocalStretch& stretch);

}  // namespace hullproof
