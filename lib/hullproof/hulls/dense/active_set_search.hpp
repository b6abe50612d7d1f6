#pragma once

#include "hullproof/hulls/dense/frame.hpp"
#include "hullproof/hulls/dense/nonnegative_fit.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Seeks the point nearest to 0 in the hull of the signed points sign · (x, 1). If that is 0 the
/// sides overlap; any other is the normal of a separating plane. Steps price a small pool of
/// promising points, and only a new pool prices them all. An object can be reused, which saves
/// its allocations.
class ActiveSetSearch {
 public:
  enum class Goal {
    /// The first plane that separates.
    any_plane,
    /// A plane with a fair share of the best margin in the frame, which rounds to fewer bits.
    wide_plane,
    /// The maximum margin in the frame, with the support that attains it.
    widest_plane,
  };

  /// `start` lists the positions of the first pool; it may be empty.
  Proposal run(const Sides& sides, const Frame& frame, Goal goal, Rows start, const Budget& budget);
  /// How many points a pool holds.
  static std::size_t pool_size(const Sides& sides);

 private:
  void load_pool(const Sides& sides, const Frame& frame, Goal goal);
  void descend(double slack, const Budget& budget);

  NonnegativeFit fit_;
  Rows pool_;
  std::vector<double> columns_;
  std::vector<double> gains_;
  std::vector<double> margins_;
  /// The length of each pooled point before it was normalised, by position.
  std::vector<double> lengths_;
};

}  // namespace hullproof
