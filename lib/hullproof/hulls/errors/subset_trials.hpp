// What the two searches of error_bounds.cpp share. Their sides are a Selection's, so a point's
// position is its row.
#pragma once

#include <random>

#include "hullproof/hulls/dense/active_set_search.hpp"
#include "hullproof/run/random.hpp"

namespace hullproof {

/// Where a float plane is right, by far more than rounding errors, and where it is not.
struct PlaneFit {
  PlaneFit(const Sides& sides, const std::vector<double>& plane);

  std::vector<double> margins;
  Rows right;
  Rows wrong;
};

/// Floating-point verdicts on many subsets of two sides.
class SubsetTrials {
 public:
  SubsetTrials(const Sides& sides, const Budget& budget, std::uint64_t stream = 0);

  /// A plane in the middle of its band, or the support of an overlap. `near` is a plane that is
  /// right on most of the rows. For sparse points, a verdict of "plane" comes without one.
  Proposal test(const Rows& rows, const std::vector<double>& near);

  /// An estimate of the seconds spent, from sizes alone, so that every run stops at the same trial.
  double work() const { return work_; }
  void charge(double nanoseconds) { work_ += 1e-9 * nanoseconds; }
  double uniform() { return uniform_share(random_); }

 private:
  Proposal test_sparse(const Sides& some);

  const Sides& sides_;
  const Budget& budget_;
  Frame frame_;
  ActiveSetSearch search_;
  std::mt19937_64 random_;
  std::vector<double> margins_;
  double work_ = 0;
};

/// The numbers that the points store.
double stored_numbers(const Sides& sides);

}  // namespace hullproof
