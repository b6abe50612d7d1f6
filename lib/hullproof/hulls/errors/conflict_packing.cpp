// Rows join a separable set one by one. Where one makes it overlap, the overlap is taken out, so
// the conflicts are disjoint. The first pass takes the rows that a good plane has right, and then
// its errors, nearest first, so that a conflict spends one error only. A linear program then gives
// the conflicts shares, and its dual prices order the rows for further passes.
#include "hullproof/hulls/errors/conflict_packing.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <map>
#include <optional>
#include <set>

#include "hullproof/exact/glpk_problem.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// Maximises the sum of the shares, with a constraint for each row that a conflict uses.
class ShareProgram {
 public:
  /// False for a conflict that it has, or that is not worth its rows at their prices.
  bool offer(const Rows& conflict) {
    double cost = 0;
    for (const std::uint32_t row : conflict) cost += price(row);
    if (cost > 1 - 1e-6 || !known_.insert(conflict).second) return false;
    std::vector<GlpkProblem::Entry> entries;
    for (const std::uint32_t row : conflict) {
      const auto [constraint, is_new] = constraints_.try_emplace(row);
      if (is_new) constraint->second.index = problem_.add_row(GLP_UP, 1);
      entries.push_back({constraint->second.index, 1});
    }
    problem_.add_nonnegative_column(-1, entries);
    conflicts_.push_back(conflict);
    return true;
  }

  double price(std::uint32_t row) const {
    const auto found = constraints_.find(row);
    return found == constraints_.end() ? 0 : found->second.price;
  }

  /// Goes on from the last basis until the trials' work reaches the allowance. Nothing if GLPK
  /// fails.
  std::optional<std::vector<SharedConflict>> solve(SubsetTrials& trials, double allowance,
                                                   const Budget& budget) {
    glp_prob* problem = problem_.handle();
    glp_smcp options;
    glp_init_smcp(&options);
    options.it_lim = 100;
    const double pivot_cost = 20.0 * glp_get_num_nz(problem) + 150.0 * glp_get_num_rows(problem);
    for (int status = GLP_EITLIM; status == GLP_EITLIM;) {
      const int before = glp_get_it_cnt(problem);
      if (!problem_.guarded([&] { status = glp_simplex(problem, &options); })) return std::nullopt;
      trials.charge((5 + glp_get_it_cnt(problem) - before) * pivot_cost);
      if (trials.work() > allowance || budget.exhausted()) break;
    }
    if (glp_get_prim_stat(problem) != GLP_FEAS) return std::nullopt;
    for (auto& [row, own] : constraints_) own.price = -glp_get_row_dual(problem, own.index);
    std::vector<SharedConflict> shared;
    for (std::size_t k = 0; k < conflicts_.size(); ++k) {
      const double share = glp_get_col_prim(problem, static_cast<int>(k) + 1);
      if (share > 1e-6) shared.push_back({conflicts_[k], share});
    }
    return shared;
  }

 private:
  struct Constraint {
    int index = 0;
    double price = 0;
  };
  GlpkProblem problem_;
  std::map<std::uint32_t, Constraint> constraints_;
  std::set<Rows> known_;
  std::vector<Rows> conflicts_;
};

double sum_of_shares(const std::vector<SharedConflict>& conflicts) {
  double sum = 0;
  for (const SharedConflict& conflict : conflicts) sum += conflict.share;
  return sum;
}

/// The packing of one batch of the rows.
class Packer {
 public:
  Packer(const Sides& sides, const std::vector<double>& plane, Rows order, std::size_t errors,
         const Budget& budget, std::size_t stream)
      : sides_(sides),
        plane_(plane),
        order_(std::move(order)),
        errors_(errors),
        budget_(budget),
        trials_(sides, budget, stream) {}

  std::vector<SharedConflict> run(double first_allowance, double further_allowance) {
    for (Rows& rows : pass(first_allowance)) best_.push_back({std::move(rows)});
    if (best_.empty() || best_.size() >= errors_ || trials_.work() > first_allowance) return best_;
    // A problem owns its thread's GLPK environment.
    std::async(std::launch::async, [&] { share(trials_.work() + further_allowance); }).get();
    return best_;
  }

 private:
  std::vector<Rows> pass(double allowance) {
    const double n = sides_.dimensions();
    // Where errors are far more than there can be conflicts, a trial takes up several at once.
    const std::size_t at_once = sides_.cloud.sparse() != nullptr
                                    ? order_.size()
                                    : 1 + static_cast<std::size_t>(errors_ * n / order_.size() / 4);
    std::vector<Rows> conflicts;
    std::vector<double> plane = plane_;
    // The plane is right on all held rows but the doubtful ones.
    Rows held;
    Rows doubtful;
    try {
      for (auto next = order_.begin(); trials_.work() <= allowance;) {
        const double least = clear_margin(plane);
        for (; next != order_.end() && doubtful.size() < at_once; ++next) {
          double value = 0;
          sides_.cloud.project({&*next, 1}, plane.data(), &value);
          held.push_back(*next);
          if (!(sides_.sign(*next) * (value + plane.back()) > least)) doubtful.push_back(*next);
        }
        if (doubtful.empty()) break;
        Proposal found = trials_.test(held, plane);
        if (found.kind == Proposal::Kind::plane) {
          if (!found.plane.empty()) plane = std::move(found.plane);
          doubtful.clear();
          continue;
        }
        Rows leaving = found.kind == Proposal::Kind::overlap ? found.support : doubtful;
        std::ranges::sort(leaving);
        const auto leaves = [&](std::uint32_t row) {
          return std::ranges::binary_search(leaving, row);
        };
        std::erase_if(held, leaves);
        std::erase_if(doubtful, leaves);
        if (found.kind != Proposal::Kind::overlap) continue;
        // For its exact solution and its check.
        trials_.charge(1e5 + 3 * std::pow(leaving.size(), 3));
        conflicts.push_back(std::move(leaving));
      }
    } catch (const OutOfTime&) {
      // Each conflict stands by itself.
    }
    return conflicts;
  }

  void share(double allowance) {
    ShareProgram program;
    for (const SharedConflict& conflict : best_) program.offer(conflict.rows);
    for (int idle = 0; idle < 8; ++idle) {
      std::optional<std::vector<SharedConflict>> shared =
          program.solve(trials_, allowance, budget_);
      if (!shared) return;
      if (sum_of_shares(*shared) > sum_of_shares(best_) + 1e-3) {
        best_ = std::move(*shared);
        idle = 0;
      }
      if (sum_of_shares(best_) > errors_ - 0.99 || trials_.work() > allowance) return;
      std::vector<std::pair<double, std::uint32_t>> priced;
      for (const std::uint32_t row : order_)
        priced.emplace_back(program.price(row) + 0.01 * trials_.uniform(), row);
      std::ranges::sort(priced);
      for (std::size_t k = 0; k < priced.size(); ++k) order_[k] = priced[k].second;
      trials_.charge(200.0 * order_.size());
      for (const Rows& conflict : pass(allowance)) program.offer(conflict);
    }
  }

  const Sides& sides_;
  const std::vector<double>& plane_;
  Rows order_;
  std::size_t errors_;
  const Budget& budget_;
  SubsetTrials trials_;
  std::vector<SharedConflict> best_;
};

}  // namespace

std::vector<SharedConflict> pack_conflicts(const Sides& sides, const std::vector<double>& plane,
                                           const Budget& budget) {
  PlaneFit fit(sides, plane);
  for (Rows* rows : {&fit.right, &fit.wrong})
    std::ranges::stable_sort(*rows, std::greater(), [&](auto k) { return fit.margins[k]; });
  // A trial passes over its whole batch, so many rows are dealt into batches that look alike.
  const std::size_t least_rows = std::max<std::size_t>(1000, 50 * sides.dimensions());
  const std::size_t batches =
      std::max<std::size_t>(1, std::min(sides.size() / least_rows, fit.wrong.size() / 40));
  const double numbers = stored_numbers(sides);
  std::vector<std::vector<SharedConflict>> packed(batches);
  parallel_for(batches, [&](std::size_t batch) {
    Rows order;
    for (std::size_t k = batch; k < fit.right.size(); k += batches) order.push_back(fit.right[k]);
    const std::size_t right = order.size();
    for (std::size_t k = batch; k < fit.wrong.size(); k += batches) order.push_back(fit.wrong[k]);
    const std::size_t errors = order.size() - right;
    // In seconds of counted work.
    packed[batch] = Packer(sides, plane, std::move(order), errors, budget, batch + 1)
                        .run(std::min(3 + 1e-5 * numbers, 60.0) / batches,
                             std::min(0.7 + 2e-6 * numbers, 10.0) / batches);
  });
  std::vector<SharedConflict> all;
  for (std::vector<SharedConflict>& some : packed) std::ranges::move(some, std::back_inserter(all));
  return all;
}

}  // namespace hullproof
