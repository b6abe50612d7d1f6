// DCHDs with proofs that fewer parts are impossible.
#pragma once

#include "hullproof/paper/decomposition/case_split.hpp"
#include "hullproof/paper/decomposition/structure.hpp"

namespace hullproof {

struct FewestParts {
  /// With the best DCHD that is known, even if the search did not finish.
  Structure structure;
  /// In an order in which each may rest on those before.
  std::vector<LowerBound> bounds = {};
  /// No DCHD has fewer parts; 0 where nothing is proved about all classes together.
  std::size_t lower_bound = 0;
  /// The budget ended before the bounds met the DCHD.
  bool stopped = false;

  bool undecided() const {
    return structure.shared.empty() && (stopped || !structure.decomposition);
  }
  const char* verdict() const {
    return undecided() ? "undecided" : structure.decomposition ? "decomposed" : "not-disjoint";
  }
};

/// A smallest DCHD.
FewestParts decompose_minimally(const Points& points, double effort = 1, const Budget& budget = {});

/// Equations 3 and 4: each class in turn has as few parts as the points of later classes and the
/// parts of earlier ones allow. `order` lists every class; it may be empty, for their own order.
FewestParts decompose_sequentially(const Points& points, std::vector<std::uint32_t> order = {},
                                   double effort = 1, const Budget& budget = {});

}  // namespace hullproof
