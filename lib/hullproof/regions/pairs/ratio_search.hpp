// Encloses the greatest or the least value of a ratio over all pairs of inputs of a region.
#pragma once

#include "hullproof/engine/float_problem.hpp"
#include "hullproof/regions/pairs/pair_finding.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

struct RatioGoal {
  /// For a distance: the share by which the bound may pass the best pair, in lengths and not in
  /// their squares. A slope is only to be told from 0.
  double gap = 0;
  /// The most leaves of a proof.
  std::size_t leaves = 1;
  bool wants_pair = true;
  /// What the inputs of a collision may take.
  double collision_bits = 0;
  /// Whether a least distance that is neither proved nor a collision still gets its pair.
  bool wants_flat_pair = true;
  /// Whether a pair beyond 0 ends all questions about the region.
  bool settles_region = false;
  /// For a distance: a bound that is worth proving even where the gap is met.
  std::optional<Rational> wanted = {};
};

/// It keeps what it has when the budget ends. The outcome does not depend on the number of threads.
PairFinding enclose_ratio(FloatProblem& problem, const ChangeRatio& ratio, const RatioGoal& goal,
                          const Budget& budget);

}  // namespace hullproof
