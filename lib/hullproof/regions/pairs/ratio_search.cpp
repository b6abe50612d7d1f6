// The leaves with the worst bounds are halved first, so the tree is a proof at every moment. They
// are also where the search for a pair goes on.
#include "hullproof/regions/pairs/ratio_search.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>

#include <numeric>
#include <random>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/regions/first_bounds.hpp"
#include "hullproof/regions/pairs/extreme_pairs.hpp"
#include "hullproof/regions/pairs/gains.hpp"
#include "hullproof/regions/pairs/multipliers.hpp"
#include "hullproof/regions/proof_tree.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

using Measure = ChangeRatio::Measure;

/// The checker's work grows with the cube of the model's rows.
constexpr std::size_t most_rows = 2500;
/// Halving one of more inputs changes too little.
constexpr std::size_t most_split_inputs = 50;

bool is_worth_splitting(const FloatProblem& problem, const ChangeRatio& ratio) {
  return ratio.measure == Measure::slope ||
         (ratio.is_most && problem.free_inputs().size() <= most_split_inputs);
}

/// Of the rows of a hull without a radius, if they may be independent.
std::optional<Eigen::MatrixXd> span_of(const FloatProblem& problem) {
  const std::vector<std::uint32_t>& free = problem.free_inputs();
  if (problem.region.radius != 0 || problem.hull_points() < 2 ||
      problem.hull_points() > free.size())
    return std::nullopt;
  return Eigen::MatrixXd::NullaryExpr(
      free.size(), problem.hull_points() - 1, [&](Eigen::Index f, Eigen::Index a) {
        return problem.hull_point(a + 1, free[f]) - problem.hull_point(0, free[f]);
      });
}

struct Leaf {
  Bounds bounds;
  SureBounds sure;
  ProofNode* proof;
  std::size_t depth = 0;
  /// At least sign · ratio for all its pairs, and the token that proves it.
  double bound = HUGE_VAL;
  ProofSteps token = {};
  std::uint32_t input = 0;
  bool has_span = false;
};

class LeafJudge {
 public:
  LeafJudge(const FloatProblem& problem, const ChangeRatio& ratio)
      : slopes(problem, ratio), sweep(problem), problem_(problem), ratio_(ratio) {}

  void judge(Leaf& leaf, double enough, const Budget& budget) {
    leaf.bound = HUGE_VAL;
    leaf.token = {};
    std::vector<double> scores;
    for (const std::uint32_t j : problem_.free_inputs())
      scores.push_back(leaf.bounds.upper[j] - leaf.bounds.lower[j]);
    // The grid holds numbers below 2⁶¹ steps, and its step here has eight bits to spare.
    if (slopes.take(leaf.sure) && slopes.largest() < 0x1p52 * problem_.grid_step)
      bound(leaf, enough, scores, budget);
    if (!scores.empty())
      leaf.input = problem_.free_inputs()[std::ranges::max_element(scores) - scores.begin()];
  }

  BranchSlopes slopes;
  Sweep<double> sweep;

 private:
  void bound(Leaf& leaf, double enough, std::vector<double>& widths, const Budget& budget) {
    const std::vector<std::uint32_t>& free = problem_.free_inputs();
    // Intervals leave no room for irrational weights.
    if (ratio_.measure == Measure::slope &&
        slopes.by_intervals() <= (problem_.graph.has_doubts() ? -1e-9 : 0)) {
      leaf.bound = 0;
      return leaf.token.close_pairs(true, slopes.loose(), {});
    }
    const std::size_t changes = ratio_.measure == Measure::slope ? 1 : problem_[ratio_.node].width;
    if (changes + slopes.loose().size() > most_rows) return;
    const ChangeModel model = slopes.model();
    const Eigen::MatrixXd gains = gains_of(model);
    std::vector<double> multipliers;
    if (ratio_.is_quadratic()) {
      const std::optional<Eigen::MatrixXd> span = span_of(problem_);
      std::optional<SquaresBound> found =
          span ? bound_squares(model, ratio_.is_most, span, budget) : std::nullopt;
      leaf.has_span = found.has_value();
      if (!found && ratio_.is_most) found = most_stretch(model, enough, budget);
      if (!found && !ratio_.is_most && free.size() <= changes)
        found = bound_squares(model, false, std::nullopt, budget);
      if (found) {
        leaf.bound =
            ratio_.sign() *
            (ratio_.measure == Measure::max ? std::sqrt(found->bound / changes) : found->bound);
        multipliers = std::move(found->multipliers);
      }
    } else if (ratio_.measure == Measure::max) {
      leaf.bound = most_on_cube(model, gains, problem_.grid_step);
    } else {
      leaf.bound = most_along(model, gains, std::ranges::find(free, ratio_.input) - free.begin(),
                              ratio_.sign(), problem_.grid_step);
    }
    if (std::isnan(leaf.bound)) leaf.bound = HUGE_VAL;
    leaf.token.close_pairs(false, slopes.loose(), multipliers);
    if (model.loose() > 0 && is_worth_splitting(problem_, ratio_))
      weigh_inputs(model, gains, widths);
  }

  /// What each loose place can add, shared among the inputs by how much of its range each causes.
  static void weigh_inputs(const ChangeModel& model, const Eigen::MatrixXd& gains,
                           std::vector<double>& widths) {
    Eigen::Map<Eigen::RowVectorXd> own(widths.data(), widths.size());
    const auto limits = model.on_inputs.bottomRows(model.loose());
    const Eigen::MatrixXd ranges = limits.cwiseAbs() * own.asDiagonal();
    const Eigen::ArrayXd added =
        gains.colwise().norm().transpose().array() * limits.rowwise().norm().array();
    const Eigen::RowVectorXd scores =
        (added / (ranges.rowwise().sum().array() + 1e-300)).matrix().transpose() * ranges;
    if (scores.allFinite() && scores.maxCoeff() > 0) own = scores;
  }

  const FloatProblem& problem_;
  const ChangeRatio& ratio_;
};

class RatioTree {
 public:
  RatioTree(FloatProblem& problem, const ChangeRatio& ratio, const RatioGoal& goal,
            PairClimber& climber)
      : problem_(problem), ratio_(ratio), goal_(goal), climber_(climber), judges_([this] {
          return LeafJudge(problem_, ratio_);
        }) {}

  /// False if the numbers fit no grid.
  bool start(const Budget& budget) {
    problem_.need_all();
    for (double largest = 4; largest < FloatProblem::moderate;) {
      root_ = {};
      std::optional<Bounds> bounds =
          bounds_on_grid(problem_, root_.steps, grid_, budget, {}, largest);
      if (!bounds) return false;
      BranchSlopes& slopes = judges_.local().slopes;
      SureBounds sure(problem_, *bounds, ratio_.node);
      if (slopes.take(sure) && slopes.largest() >= 0x1p51 * problem_.grid_step) {
        largest = 4 * slopes.largest();
        continue;
      }
      open_.push_back({std::move(*bounds), std::move(sure), &root_});
      // One leaf costs little, so it goes past the gap.
      judges_.local().judge(open_[0], enough(0.05), budget);
      has_span_ = open_[0].has_span;
      return true;
    }
    return false;
  }

  /// Returns whether more time would add nothing.
  bool grow(const Budget& budget) {
    double last_excess = HUGE_VAL;
    for (std::size_t next_review = 4096; !is_done(); ++rounds_) {
      if (budget.exhausted() || leaves_ >= goal_.leaves) return false;
      if (leaves_ >= next_review) {
        // Twice the leaves must gain something. A slope has no gap to watch.
        const double excess = worst() - enough();
        if (ratio_.measure != Measure::slope && excess > 0.98 * last_excess) break;
        last_excess = excess;
        next_review *= 2;
      }
      if (!halve_worst(budget)) break;
      budget.progress(fmt::format("{} leaves, {} of them open", leaves_, open_.size()));
    }
    return true;
  }

  std::optional<PairProof> proof() {
    double bound = closed_bound_;
    for (const Leaf& leaf : open_) {
      leaf.proof->steps.append(leaf.token);
      bound = std::max(bound, leaf.bound);
    }
    if (!std::isfinite(bound) || (ratio_.measure == Measure::slope && bound > 0))
      return std::nullopt;
    const Rational rounded = ratio_.measure == Measure::slope
                                 ? 0
                                 : decimal_towards(ratio_.is_most ? Towards::above : Towards::below,
                                                   std::abs(bound), 10);
    return PairProof{rounded, {grid_, proof_pieces(root_), leaves_}, has_span_};
  }

 private:
  double enough(double share = 0.98) const {
    if (ratio_.measure == Measure::slope) return 0;
    // The exact pair is a little less steep than floats make it.
    const double gap = goal_.gap * share;
    const double by_gap =
        std::max(climber_.score(), 0.0) * std::pow(1 + gap, ratio_.measure == Measure::max ? 1 : 2);
    const double wanted = goal_.wanted ? goal_.wanted->get_d() * (1 - 1e-8) : HUGE_VAL;
    return wanted > climber_.score() ? std::min(by_gap, wanted) : by_gap;
  }
  double worst() const { return open_.front().bound; }

  bool is_done() const {
    const double bytes =
        36.0 * problem_.offset(problem_.size()) * open_.size() * (problem_.is_enclosed() ? 20 : 1);
    const bool is_refuted = ratio_.measure == Measure::slope && climber_.score() > 1e-9;
    return open_.empty() || worst() <= enough() || is_refuted || bytes > 5e8 ||
           !is_worth_splitting(problem_, ratio_) || problem_.region.has_shape();
  }

  static bool comes_later(const Leaf& a, const Leaf& b) {
    return std::tie(a.bound, a.depth) < std::tie(b.bound, b.depth);
  }

  void climb_from(std::span<const std::vector<double>> starts, const Budget& budget) {
    constexpr std::size_t lanes = Batch<double>::group;
    for (std::size_t k = 0; k < starts.size(); k += lanes)
      climber_.climb(starts.subspan(k, std::min(lanes, starts.size() - k)),
                     k == 0 || rounds_ % 4 == 0 ? 12 : 4, budget);
  }

  /// False where the worst leaf is too small to halve.
  bool halve_worst(const Budget& budget) {
    if (open_.front().depth >= 30 * problem_.free_inputs().size()) return false;
    std::vector<Leaf> halves;
    std::vector<std::vector<double>> starts;
    const std::size_t count = std::min<std::size_t>({1 + leaves_ / 16, 64, goal_.leaves - leaves_});
    for (; halves.size() < 2 * count && !open_.empty() && worst() > enough(); ++leaves_) {
      std::ranges::pop_heap(open_, comes_later);
      Leaf whole = std::move(open_.back());
      open_.pop_back();
      const Bounds& box = whole.bounds;
      // Where several kinks meet, a middle would stay in one of their pieces.
      std::vector<double>& start = starts.emplace_back(problem_.inputs());
      for (std::size_t j = 0; j < start.size(); ++j)
        start[j] = std::lerp(box.lower[j], box.upper[j], random_() * 0x1p-31);
      whole.proof->steps.halve({0, whole.input});
      for (const bool upper_side : {false, true}) {
        halves.push_back({box, whole.sure, whole.proof->add_branch(), whole.depth + 1});
        halves.back().bounds.split({0, whole.input},
                                   std::midpoint(box.lower[whole.input], box.upper[whole.input]),
                                   upper_side);
      }
    }
    const double level = enough();
    parallel_for(halves.size() + 1, [&](std::size_t k) {
      if (k == 0) return climb_from(starts, budget);
      LeafJudge& judge = judges_.local();
      Leaf& leaf = halves[k - 1];
      leaf.sure.tighten(problem_, leaf.bounds, leaf.proof->steps, judge.sweep);
      judge.judge(leaf, level, {});
    });
    for (Leaf& leaf : halves) {
      if (leaf.bound <= level) {
        leaf.proof->steps.append(leaf.token);
        closed_bound_ = std::max(closed_bound_, leaf.bound);
      } else {
        open_.push_back(std::move(leaf));
        std::ranges::push_heap(open_, comes_later);
      }
    }
    return true;
  }

  FloatProblem& problem_;
  const ChangeRatio& ratio_;
  const RatioGoal& goal_;
  PairClimber& climber_;
  tbb::enumerable_thread_specific<LeafJudge> judges_;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a proof must be repeatable.
  ProofNode root_;
  std::optional<int> grid_;
  bool has_span_ = false;
  /// A heap, with the worst first.
  std::vector<Leaf> open_;
  double closed_bound_ = -HUGE_VAL;
  std::size_t leaves_ = 1;
  std::size_t rounds_ = 0;
};

/// The checker charges a step at each affine node, which covers a doubt below this.
bool has_small_doubts(const Graph& graph) {
  return std::ranges::all_of(graph.nodes(), [](const Node& node) {
    return node.as<Affine>() == nullptr || node.as<Affine>()->doubt < 0x1p-62;
  });
}

bool prove(FloatProblem& problem, const ChangeRatio& ratio, const RatioGoal& goal,
           PairClimber& climber, const Budget& budget, std::optional<PairProof>& best) try {
  RatioTree tree(problem, ratio, goal, climber);
  if (!tree.start(budget)) return true;
  const bool is_final = tree.grow(budget);
  std::optional<PairProof> found = tree.proof();
  if (found && (!best || ratio.sign() * found->bound < ratio.sign() * best->bound))
    best = std::move(found);
  return is_final;
} catch (const OutOfTime&) {
  return false;
}

}  // namespace

PairFinding enclose_ratio(FloatProblem& problem, const ChangeRatio& ratio, const RatioGoal& goal,
                          const Budget& budget) {
  PairFinding found{.is_final = true};
  if (!problem.is_moderate() || problem.free_inputs().empty()) return found;
  // A node with fewer values than there are inputs to change keeps no share of all distances.
  const bool is_too_narrow = !ratio.may_split() && !span_of(problem) &&
                             problem[ratio.node].width < problem.free_inputs().size();
  if (is_too_narrow && !goal.wants_flat_pair &&
      goal.collision_bits < 200.0 * problem.inputs() * problem[ratio.node].width)
    return found;
  PairClimber climber(problem, ratio, budget.seed);
  const bool is_small = problem.graph.products(ratio.node) < 50'000;
  const std::size_t steps = !ratio.may_split() ? (is_small ? 12 : 1) : 20;
  for (int runs = is_small && goal.leaves > 1 ? 4 : 1; runs > 0 && goal.wants_pair; --runs)
    climber.climb({}, steps, budget);
  // A network can be constant on nearly all of a wide region, and nothing climbs from there.
  for (int runs = is_small && goal.leaves > 1024 && ratio.measure != Measure::slope ? 1024 : 0;
       runs > 0 && ratio.is_most && climber.score() <= 0 && !budget.exhausted(); --runs)
    climber.climb({}, 3, budget);
  if (ratio.measure == Measure::slope) found.witness = climber.witness();
  if (found.witness && ratio.sign() * found.witness->ratio > 0) return found;
  if (has_small_doubts(problem.graph) && !is_too_narrow) {
    found.is_final = prove(problem, ratio, goal, climber, budget, found.proof);
    // A split of the inputs does not narrow a shape, but the shape's box holds it.
    const bool is_open =
        ratio.measure == Measure::slope
            ? !found.proof
            : !found.proof || found.proof->bound.get_d() >
                                  climber.score() *
                                      std::pow(1 + goal.gap, ratio.measure == Measure::max ? 1 : 2);
    const bool widens = problem.region.has_shape() && is_worth_splitting(problem, ratio) && is_open;
    if (widens && goal.leaves == 1) found.is_final = false;
    if (widens && goal.leaves > 1) {
      const Region box{problem.region.box};
      FloatProblem wider = problem.on(box);
      PairClimber in_box(wider, ratio, budget.seed);
      in_box.climb({}, steps, budget);
      const std::optional<Rational> before =
          found.proof ? std::optional(found.proof->bound) : std::nullopt;
      found.is_final = prove(wider, ratio, goal, in_box, budget, found.proof) && found.is_final;
      if (found.proof) found.proof->is_of_box = found.proof->bound != before;
    }
  }
  if (!goal.wants_pair) return found;
  const bool may_collide = !ratio.may_split() && !found.proof;
  found.witness = may_collide ? climber.collision(goal.collision_bits) : std::nullopt;
  if (!found.witness) found.witness = climber.witness();
  return found;
}

}  // namespace hullproof
