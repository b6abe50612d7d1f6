// The two ways to split take turns, with the attack between them. Turns are measured in products,
// not in time, so the outcome does not depend on the machine's load.
#include "hullproof/regions/search.hpp"

#include <fmt/format.h>

#include <new>
#include <numeric>
#include <utility>

#include "hullproof/model/drift.hpp"
#include "hullproof/regions/input_splitting.hpp"
#include "hullproof/regions/subtrees.hpp"
#include "hullproof/regions/unit_splitting.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/memory_shortage.hpp"

namespace hullproof {
namespace {

std::size_t count_leaves(const ProofNode& node) {
  std::size_t count = 0;
  for (const auto& branch : node.branches) count += count_leaves(*branch);
  return std::max<std::size_t>(count, 1);
}

/// The model of a float run ends where rounding such a number could give infinity.
void require_finite(const Rational& magnitude, Precision precision, const char* what) {
  if (magnitude < power_of_two(largest_exponent(precision))) return;
  throw InputError(fmt::format("{} is too large for {}: it must be below 2^{}", what,
                               precision_name(precision), largest_exponent(precision)));
}

class Decision {
 public:
  Decision(FloatProblem& problem, const Budget& budget, Elsewhere elsewhere = {})
      : problem_(problem),
        budget_(budget),
        elsewhere_(std::move(elsewhere)),
        open_(problem.cases.size()) {
    std::iota(open_.begin(), open_.end(), 0);
  }

  /// Throws OutOfTime.
  RegionOutcome run(bool in_fractions, bool splits) {
    std::optional<Bounds> root;
    if (!in_fractions) root = bound_root();
    if (root && open_.empty()) return proved();
    if (!root) {
      if (auto found = attack_moderate_part(problem_, open_, budget_)) return *found;
      return splits ? outcome_after(settle_in_fractions()) : Unsettled{};
    }
    Attack attack(problem_, budget_.seed);
    if (auto found = attack.run(leads_, open_, 30, 0.25F, budget_)) return *found;
    if (!splits) return Unsettled{};
    RegionOutcome outcome = outcome_after(split(*root, attack));
    const auto* unsettled = std::get_if<Unsettled>(&outcome);
    // A doubt is far below the grid's step, to which the grid rounds it up.
    if (unsettled == nullptr || !unsettled->within_rounding || problem_.precision ||
        !has_few_units())
      return outcome;
    return outcome_after(settle_in_fractions());
  }

 private:
  RegionOutcome outcome_after(const Stop& stop) const {
    if (!stop) return proved();
    return std::visit([](const auto& reason) { return RegionOutcome(reason); }, *stop);
  }

  RegionProof proved() const { return {grid_, proof_pieces(proof_), count_leaves(proof_)}; }

  /// Sets the grid that holds numbers up to `largest` with 3 of its 61 bits to spare.
  void choose_grid(double largest) {
    int exponent = 0;
    std::frexp(std::max(largest, 0x1p-200), &exponent);
    grid_ = 58 - exponent;
    problem_.grid_step = std::ldexp(1, 8 - *grid_);
  }

  /// Nothing if the numbers do not fit a grid.
  std::optional<Bounds> bound_root() {
    if (!problem_.is_moderate()) return std::nullopt;
    double largest = problem_.largest_value();
    choose_grid(largest);
    Bounds root(problem_);
    // The charges of a far finer grid would not cover those of the one that the bounds need.
    for (double step = 0; problem_.grid_step > 0x1p20 * step; choose_grid(largest)) {
      step = problem_.grid_step;
      proof_.steps = {};
      root = first_bounds(problem_, proof_, budget_);
      root.bound(problem_.top());
      largest = std::max(largest, root.largest);
      if (!(largest < FloatProblem::moderate)) return std::nullopt;
    }
    const std::vector<BoxCases::Open> open = BoxCases(problem_).close(root, open_, proof_.steps);
    open_.clear();
    for (const BoxCases::Open& one : open) {
      open_.push_back(one.index);
      if (leads_.size() < Attack::lanes / 2 && !problem_.region.has_shape())
        leads_.push_back({one.input, one.index});
    }
    return root;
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

  bool has_few_units() const {
    constexpr std::size_t few_units = 20;
    std::size_t units = 0;
    for (std::size_t v = 1; v < problem_.top(); ++v) {
      const Nonlinear* own = problem_[v].nonlinear;
      if (own != nullptr)
        units += own->windows.members() - (own->mixes_members() ? own->windows.size() : 0);
    }
    return units <= few_units;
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
    const double share = share_of_inputs();
    InputSplitting by_input(problem_, root, open_, budget_.seed);
    UnitSplitting by_unit(problem_, root, open_);
    for (std::size_t attacks = 0; !by_input.is_done() && !by_unit.is_done();) {
      const bool of_input =
          share > 0 && by_input.work * (1 - share) <= (by_unit.work + head_start) * share;
      Splitting& chosen = of_input ? static_cast<Splitting&>(by_input) : by_unit;
      if (Stop stop = take_turn(chosen)) return stop;
      if (by_input.is_done() || by_unit.is_done()) break;
      if (is_for_fractions(by_input.work + by_unit.work)) return settle_in_fractions();
      budget_.progress(fmt::format("about {:.1f}% of the region is proved",
                                   100 * std::max(by_input.proved, by_unit.proved)));
      // The attack gets half of the work at first, and a twentieth in a long search.
      const auto is_due = [&] {
        return attack.work * (1 + std::min<std::size_t>(attacks / 4, 19)) <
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
  Elsewhere elsewhere_;
  std::vector<std::size_t> open_;
  std::vector<Attack::Start> leads_;
  ProofNode proof_;
  std::optional<int> grid_;
};

}  // namespace

RegionOutcome within_limits(const std::function<RegionOutcome()>& search) try {
  return search();
} catch (const OutOfTime&) {
  return Unsettled{};
} catch (const std::bad_alloc&) {
  note_memory_shortage();
  return Unsettled{.out_of_memory = true};
}

RegionSearch::RegionSearch(Graph graph, std::optional<Precision> precision)
    : graph_(std::move(graph)),
      precision_(precision),
      floats_(std::make_shared<const FloatGraph>(graph_)) {
  if (precision && !graph_.describes_floats()) {
    throw InputError("the network does not say how a float run computes it");
  }
  for (const Node& node : graph_.nodes()) {
    for (const Operand& operand : node.operands()) {
      const Weights& weights = operand.map.weights();
      // Most maps have too few bits for that.
      if (!precision || node.as<Affine>()->roundings == 0U || weights.bits() < 127) continue;
      for (std::size_t k = 0; k < weights.size(); ++k)
        require_finite(abs(weights[k]), *precision, "a weight of the network");
    }
  }
}

FloatProblem RegionSearch::problem_of(const Region& region, const std::vector<Case>& cases,
                                      std::optional<Precision> precision, Caution caution) const {
  for (const Vector* ends : {&region.box.least, &region.box.most}) {
    if (precision) require_finite(largest_magnitude(*ends), *precision, "an input of the region");
  }
  return {graph_, *floats_, region, cases, precision, caution == Caution::usual ? 1.0 : 32.0};
}

RegionOutcome RegionSearch::decide(const Region& region, const std::vector<Case>& cases,
                                   const Budget& budget, Caution caution,
                                   const Elsewhere& elsewhere) const {
  const auto in = [&](std::optional<Precision> precision, const Elsewhere& helpers) {
    return within_limits([&] {
      FloatProblem problem = problem_of(region, cases, precision, caution);
      return Decision(problem, budget, helpers).run(caution == Caution::exact, true);
    });
  };
  RegionOutcome outcome = in(precision_, elsewhere);
  const auto* unsettled = std::get_if<Unsettled>(&outcome);
  if (!precision_ || unsettled == nullptr || !unsettled->within_rounding) return outcome;
  // The search has ended at one such place, and another may hold a real counterexample.
  RegionOutcome real = in(std::nullopt, {});
  return std::holds_alternative<RegionProof>(real) ? outcome : real;
}

RegionOutcome RegionSearch::decide_quickly(const Region& region, const std::vector<Case>& cases,
                                           const Budget& budget, Caution caution) const {
  return within_limits([&] {
    FloatProblem problem = problem_of(region, cases, precision_, caution);
    return Decision(problem, budget).run(caution == Caution::exact, false);
  });
}

Json RegionSearch::grow(const Region& region, const std::vector<Case>& cases, const Json& piece,
                        const Budget& budget, Caution caution) const {
  FloatProblem problem = problem_of(region, cases, precision_, caution);
  return grow_piece(problem, piece, budget);
}

}  // namespace hullproof
