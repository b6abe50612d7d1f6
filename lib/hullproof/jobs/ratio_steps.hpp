// What the jobs about all pairs of inputs of some regions have in common.
#pragma once

#include "hullproof/jobs/region_reading.hpp"
#include "hullproof/jobs/region_steps.hpp"
#include "hullproof/regions/pairs/ratio_search.hpp"

namespace hullproof {

struct RatioQuestion {
  ChangeRatio ratio;
  /// Its leaves are the most for one region.
  RatioGoal goal;
};

/// By region, and then by question. Every region gets one leaf before any gets more.
std::vector<std::vector<PairFinding>> enclose_ratios(const RegionSearch& search,
                                                     const Regions& regions,
                                                     const std::vector<RatioQuestion>& questions,
                                                     const Budget& budget, Caution caution);

void add_pair_claims(Certificate& certificate, const Regions& regions, std::size_t k,
                     const ChangeRatio& ratio, const PairFinding& finding);

/// The checker takes about as long as the search.
inline double seconds_to_check_pairs(const Budget& budget) {
  return 1.8 * seconds_to_check_regions(budget);
}

}  // namespace hullproof
