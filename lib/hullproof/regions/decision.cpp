// The two ways to split take turns, with the attack between them. Turns are measured in products,
// not in time, so the outcome does not depend on the machine's load.
#include "hullproof/regions/decision.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "hullproof/regions/domain.hpp"
#include "hullproof/regions/first_bounds.hpp"
#include "hullproof/regions/input_splitting.hpp"
#include "hullproof/regions/subtrees.hpp"
#include "hullproof/regions/unit_splitting.hpp"

namespace hullproof {
namespace {

std::size_t count_leaves(const ProofNode& node) {
  std::size_t count = 0;
  for (const auto& branch : node.branches) count += count_leaves(*branch);
  return std::max<std::size_t>(count, 1);
}

struct Found {
  Witness witness;
};

class Decision {
 public:
  Decision(FloatProblem& problem, const Budget& budget, bool splits, Elsewhere elsewhere = {})
      : problem_(problem),
        budget_(budget),
        splits_(splits),
        elsewhere_(std::move(elsewhere)),
        open_(problem.cases.size()) {
    std::iota(open_.begin(), open_.end(), 0);
  }

  Stop run(bool in_fractions) {
    std::optional<Bounds> root;
    if (!in_fractions) root = bound_root();
    if (!root) {
      if (auto found = attack_moderate_part(problem_, open_, budget_)) return *found;
      return splits_ ? settle_in_fractions() : Unsettled{};
    }
    Stop stop = close_from(*root);
    // A doubt is far below the grid's step, to which the grid rounds it up.
    return is_tie(stop) && !problem_.precision && has_few_units() ? settle_in_fractions() : stop;
  }

  Stop run_enclosed(bool in_fractions) {
    if (!in_fractions) {
      if (const std::optional<Bounds> root = bound_root()) return close_from(*root);
    }
    if (auto found = attack_moderate_part(problem_, open_, budget_)) return *found;
    if (!splits_) return Unsettled{};
    Partition partition;
    if (!in_fractions && problem_.is_moderate()) {
      proof_ = {};
      choose_grid(problem_.largest_value());
      partition = partition_until_bounded(problem_, proof_, budget_);
      if (partition.obstacle.empty()) return close_parts(partition);
    }
    if (!partition.names_input) {
      if (const std::optional<Bounds> root = bound_root_in_fractions()) return close_from(*root);
    }
    return Unsettled{.within_rounding = true, .undefined = partition.obstacle};
  }

  std::optional<RegionProof> bound_cases(std::vector<double>& least) {
    // These cases only name the outputs, so no attack is wanted.
    early_attacks_ = SIZE_MAX;
    std::optional<Bounds> root = bound_root();
    if (!root) root = bound_root_in_fractions();
    if (!root) return std::nullopt;
    Sweep<double> sweep(problem_);
    Batch<double>& forms = sweep.start(problem_.top(), open_.size());
    for (const std::size_t k : open_) forms.edit(k)[k] = 1;
    const double* bounds = sweep.pull_back(*root);
    for (const std::size_t k : open_) {
      least.push_back(bounds[k] - 2 * problem_.caution * sweep.charges()[k] - problem_.grid_step);
      if (!std::isfinite(least.back())) return std::nullopt;
      proof_.steps.close(k, std::array{1.0}, {});
    }
    return std::get<RegionProof>(outcome_after(std::nullopt));
  }

  RegionOutcome outcome_after(const Stop& stop) const {
    if (!stop) return RegionProof{grid_, proof_pieces(proof_), count_leaves(proof_)};
    return std::visit([](const auto& reason) { return RegionOutcome(reason); }, *stop);
  }

 private:
  static bool is_tie(const Stop& stop) {
    const auto* unsettled = stop ? std::get_if<Unsettled>(&*stop) : nullptr;
    return unsettled != nullptr && unsettled->within_rounding;
  }

  Stop close_from(const Bounds& root) {
    close_cases(root);
    if (open_.empty()) return std::nullopt;
    Attack attack(problem_, budget_.seed);
    if (auto found = attack.run(leads_, open_, is_flat() ? 1 : 30, 0.25F, budget_)) return *found;
    return splits_ ? split(root, attack) : Unsettled{};
  }

  /// All parts share one grid.
  Stop close_parts(const Partition& partition) {
    choose_grid(partition.largest);
    Stop tie;
    for (const auto& [region, proof] : partition.parts) {
      FloatProblem own = problem_.on(region);
      own.grid_step = problem_.grid_step;
      Decision part(own, budget_, true);
      Bounds root = first_bounds(own, part.proof_.steps, budget_);
      if (!root.unbounded) root.bound(own.top());
      if (!(root.largest < 4 * partition.largest)) return Unsettled{true};
      Stop stop = part.close_from(root);
      if (stop && !is_tie(stop)) return stop;
      if (stop) tie = std::move(stop);
      proof->branches.push_back(std::make_unique<ProofNode>(std::move(part.proof_)));
    }
    return tie;
  }

  /// Where first bounds take long, the attack gets a share of their work before them, and throws
  /// the Witness that it finds. Steps and products hide counterexamples from the later attacks.
  void attack_before_bounds(double work) {
    bounds_work_ += work;
    if (bounds_work_ < 30 * head_start || is_flat()) return;
    const bool is_enclosed = problem_.is_enclosed();
    const std::size_t steps = is_enclosed ? 30 : 5;
    const double cost = 2.0 * steps * problem_.graph.products(problem_.graph.last());
    // With few inputs, more runs only find the same points again.
    const std::size_t most = 1 + (is_enclosed ? problem_.free_inputs().size() / 64 : 0);
    const auto is_due = [&] {
      return early_attacks_ < most &&
             (is_enclosed ? 5 * early_attacks_ : 3 * (early_attacks_ + 1)) * cost < bounds_work_;
    };
    for (; is_due(); ++early_attacks_) {
      if (!early_attack_) early_attack_.emplace(problem_, budget_.seed + 1);
      if (auto found = early_attack_->run({}, open_, steps, is_enclosed ? 0.25F : 0.5F, budget_))
        throw Found{std::move(*found)};
      budget_.poll();
    }
  }

  /// Sets the grid that holds numbers up to `largest` with 3 of its 61 bits to spare.
  void choose_grid(double largest) {
    int exponent = 0;
    std::frexp(std::max(largest, 0x1p-200), &exponent);
    grid_ = 58 - exponent;
    problem_.grid_step = std::ldexp(1, 8 - *grid_);
  }

  /// Nothing if the numbers do not fit a grid.
  std::optional<Bounds> bound_root() {
    std::optional<Bounds> root = bound_on_grid();
    if (!problem_.spares_values() || (root && !are_charges_felt(*root))) return root;
    problem_.need_all();
    return bound_on_grid();
  }

  bool are_charges_felt(const Bounds& root) const {
    ProofSteps unused;
    return std::ranges::any_of(BoxCases(problem_).close(root, open_, unused),
                               [](const auto& open) { return open.bound > -20 * open.charge; });
  }

  std::optional<Bounds> bound_on_grid() {
    if (!problem_.is_moderate()) return std::nullopt;
    // The line across a jump can have an intercept of 2^12.
    double largest = std::max(problem_.largest_value(), problem_.is_enclosed() ? 0x1p12 : 0);
    choose_grid(largest);
    Bounds root(problem_);
    // The charges of a far finer grid would not cover those of the one that the bounds need.
    for (double step = 0; problem_.grid_step > 0x1p20 * step; choose_grid(largest)) {
      step = problem_.grid_step;
      proof_.steps = {};
      root = first_bounds(problem_, proof_.steps, budget_,
 [this](double work) { attack_before_bounds(work); });
      if (root.unbounded) return std::nullopt;
      root.bound(problem_.top());
      largest = std::max(largest, root.largest);
      if (!(largest < FloatProblem::moderate)) return std::nullopt;
    }
    early_attack_.reset();
    for (std::size_t v = 1; v < problem_.top(); ++v) {
      if (problem_[v].enclosed != nullptr) root.changed(v);
    }
    return root;
  }

  /// For a small enclosed graph: the same search, for a checker that rounds nothing. Its values may
  /// then be huge, and the argument of a root may touch 0.
  std::optional<Bounds> bound_root_in_fractions() try {
    if (problem_.graph.products(problem_.graph.last()) > 20'000 || !problem_.has_box_of_doubles())
      return std::nullopt;
    const std::optional<SafeBounds> exact = exact_intervals(problem_);
    if (!exact) return std::nullopt;
    for (const Rational& lower : exact->lower) problem_.never_negative.push_back(lower >= 0);
    grid_.reset();
    problem_.grid_step = 0x1p-200;
    problem_.limit = 1e150;
    proof_ = {};
    Bounds root = first_bounds(problem_, proof_.steps, budget_);
    if (!root.unbounded) root.bound(problem_.top());
    if (!(root.largest < problem_.limit)) return std::nullopt;
    return root;
  } catch (const OutsideDomain&) {
    return std::nullopt;
  }

  void close_cases(const Bounds& root) {
    BoxCases cases(problem_);
    std::vector<BoxCases::Open> open = cases.close(root, open_, proof_.steps);
    // A bound that only the charges keep from closing seldom rises in smaller parts.
    cases.close_in_fractions(open, proof_.steps);
    open_.clear();
    if (getenv("HPD")) for (std::size_t v = 0; v < problem_.top(); ++v) fmt::print(stderr, "v{} w{} reach {:.3g} charged {:.3g} unst {} all {}\n", v, problem_[v].width, root.reach[v], root.charged[v], std::ranges::count_if(root.gaps(v), [](double g) { return g > 0; }), problem_.is_all_needed(v));  // DEBUG
    for (const BoxCases::Open& one : open) {
      if (getenv("HPD")) fmt::print(stderr, "case {} bound {} charge {}\n", one.index, one.bound, one.charge);  // DEBUG
      open_.push_back(one.index);
      if (leads_.size() < Attack::lanes / 2 && !problem_.region.has_shape())
        leads_.push_back({one.input, one.index});
    }
  }

  Stop settle_in_fractions() {
    grid_.reset();
    open_.resize(problem_.cases.size());
    std::iota(open_.begin(), open_.end(), 0);
    proof_ = {};
    proof_.steps.bound_up_to(problem_.top() - 1);
    const std::optional<SafeBounds> bounds = exact_intervals(problem_);
    if (!bounds) return Unsettled{true};
    return settle(problem_, *bounds, open_, proof_, budget_);
  }

  /// Floats can split for ever where a property holds by less than they resolve. With so few units,
  /// exact linear programs on their signs end sooner than that would show.
  bool is_for_fractions(double work) const { return has_few_units() && work > 4 * head_start; }

  /// Halving so few inputs tries enough points, and costs less than the attack's steps.
  bool is_flat() const { return problem_.is_enclosed() && problem_.free_inputs().size() <= 3; }

  bool has_few_units() const {
    constexpr std::size_t few_units = 20;
    std::size_t units = 0;
    for (std::size_t v = 1; v < problem_.top(); ++v) {
      const Nonlinear* own = problem_[v].nonlinear;
      if (own != nullptr)
        units += own->windows.members() - (own->mixes_members() ? own->windows.size() : 0);
    }
    return units <= few_units && !problem_.is_enclosed();
  }

  /// The share of the work that goes to splitting the input. Halving every side of a box takes 2^n
  /// boxes, which pays up to about ten inputs.
  double share_of_inputs() const {
    const std::size_t free = problem_.free_inputs().size();

    if (problem_.region.has_shape() || free == 0 || free > 24) return 0;
    return free <= 6 ? 0.95 : free <= 12 ? 0.6 : 0.1;
  }

  /// A search that ends sooner than a task is sent and answered stays here.
  Stop take_turn(Splitting& splitting) {
    if (elsewhere_.pieces > 0 && splitting.work > 15 * head_start &&
        splitting.open_branches() > 1) {
      Stop stop = grow_elsewhere(problem_, splitting, open_, elsewhere_, budget_);
      if (stop || splitting.is_done()) return stop;
    }
    return splitting.advance(budget_);
  }

  Stop split(const Bounds& root, Attack& attack) {
    double share = share_of_inputs();
    InputSplitting by_input(problem_, root, open_, budget_.seed);
    UnitSplitting by_unit(problem_, root, open_);
    for (std::size_t attacks = 0; !by_input.is_done() && (share == 1 || !by_unit.is_done());) {
      const bool of_input =
          share > 0 && by_input.work * (1 - share) <= (by_unit.work + head_start) * share;
      Splitting& chosen = of_input ? static_cast<Splitting&>(by_input) : by_unit;
      if (Stop stop = take_turn(chosen)) {
        if (!problem_.is_enclosed() || !is_tie(stop)) return stop;
        // No linear program has confirmed this tie. Halving may yet get past it, or an attack.
        if (!of_input && share > 0) {
          share = 1;
          continue;
        }
        for (const std::size_t end = attacks + 8; attacks < end; ++attacks) {
          if (Stop found = attack_from_leads(attack, chosen, open_, attacks, budget_)) return found;
        }
        return stop;
      }
      if (by_input.is_done() || (share < 1 && by_unit.is_done())) break;
      if (getenv("HPD")) fmt::print(stderr, "{:.2f} input {:.3g} {} {:.3f} unit {:.3g} {} {:.3f} attack {:.3g}\n", 1.0 * clock() / CLOCKS_PER_SEC, 1.0 * by_input.work, by_input.open_branches(), by_input.proved, 1.0 * by_unit.work, by_unit.open_branches(), by_unit.proved, 1.0 * attack.work);  // DEBUG
      if (is_for_fractions(by_input.work + by_unit.work)) return settle_in_fractions();
      budget_.progress(fmt::format("about {:.1f}% of the region is proved",
                                   100 * std::max(by_input.proved, by_unit.proved)));
      // The attack gets half of the work at first, and a twentieth in a long search.
      const auto is_due = [&] {
        return attack.work * (is_flat() ? 100 : 1 + std::min<std::size_t>(attacks / 4, 19)) <
               by_input.work + by_unit.work;
      };
      for (; is_due(); ++attacks) {
        if (Stop stop = attack_from_leads(attack, chosen, open_, attacks, budget_)) return stop;
        budget_.poll();
      }
    }
    proof_.branches.push_back(std::move(by_input.is_done() ? by_input.proof : by_unit.proof));
    return std::nullopt;
  }

  /// In the work of a FloatMap, about a millisecond. Most proofs for few inputs end within twenty
  /// times that.
  static constexpr double head_start = 3e6;

  FloatProblem& problem_;
  const Budget& budget_;
  bool splits_;
  Elsewhere elsewhere_;
  std::vector<std::size_t> open_;
  std::vector<Attack::Start> leads_;
  ProofNode proof_;
  std::optional<int> grid_;
  double bounds_work_ = 0;
  std::optional<Attack> early_attack_;
  std::size_t early_attacks_ = 0;
};

}  // namespace

RegionOutcome decide_problem(FloatProblem& problem, const Budget& budget, bool in_fractions,
                             bool splits, const Elsewhere& elsewhere) try {
  Decision decision(problem, budget, splits, elsewhere);
  return decision.outcome_after(problem.is_enclosed() ? decision.run_enclosed(in_fractions)
                                                      : decision.run(in_fractions));
} catch (Found& found) {
  return std::move(found.witness);
}

std::optional<RegionProof> bound_cases(FloatProblem& problem, const Budget& budget,
                                       std::vector<double>& least) {
  return Decision(problem, budget, false).bound_cases(least);
}

}  // namespace hullproof
