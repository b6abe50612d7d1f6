// One move of the local search: rows join a part, and planes move or other rows leave to make room.
#pragma once

#include <random>

#include "hullproof/hulls/dense/active_set_search.hpp"
#include "hullproof/paper/decomposition/draft.hpp"
#include "hullproof/run/random.hpp"

namespace hullproof {

/// A part that might take the rows, and the foreign parts whose planes are in the way, worst first.
struct Host {
  std::size_t part = 0;
  std::vector<std::size_t> obstacles;
  double intrusion = 0;
};

struct Insertion {
  std::size_t part = 0;
  /// New planes between the part and these others.
  std::vector<std::pair<std::size_t, FloatPlane>> planes;
  /// Each row that must leave, after its part.
  std::vector<std::pair<std::size_t, std::uint32_t>> ejected;
  double price = 0;
  bool complete = false;
};

/// Plans insertions without changing the draft, and counts the work that this takes.
class InsertionPlanner {
 public:
  InsertionPlanner(const Cloud& cloud, const Draft& draft, const Budget& budget)
      : cloud_(cloud), draft_(draft), budget_(budget), random_(budget.seed) {}

  Host survey(std::size_t part, const Rows& rows);
  /// `prices` gives the cost of ejecting each row; the plan is given up when they reach `limit`.
  Insertion plan(const Host& host, const Rows& rows, const std::vector<double>& prices,
                 double limit);

  /// An estimate of the seconds spent, from sizes alone, so that every run stops at the same move.
  double work() const { return work_; }
  void charge(double nanoseconds) { work_ += 1e-9 * nanoseconds; }
  double uniform() { return uniform_share(random_); }

 private:
  FloatPlane replane(const Sides& sides, const FloatPlane& old, std::uint32_t near,
                     Proposal& failure);
  std::optional<std::size_t> cheapest(const Sides& sides, const Proposal& overlap,
                                      std::uint32_t staying, const std::vector<double>& prices);

  const Cloud& cloud_;
  const Draft& draft_;
  const Budget& budget_;
  std::mt19937_64 random_;
  ActiveSetSearch search_;
  std::vector<double> margins_;
  double work_ = 0;
};

}  // namespace hullproof
