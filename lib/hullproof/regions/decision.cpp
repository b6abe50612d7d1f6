#include "hullproof/regions/decision.hpp"

#include <numeric>
#include <utility>

#include "hullproof/regions/branching.hpp"
#include "hullproof/regions/domain.hpp"
#include "hullproof/regions/first_bounds.hpp"
#include "hullproof/regions/unfinished.hpp"

namespace hullproof {
namespace {

struct Found {
  Witness witness;
};

class Decision {
 public:
  Decision(FloatProblem& problem, const Budget& budget, bool splits, Elsewhere elsewhere = {})
      : problem_(problem), budget_(budget), splits_(splits), elsewhere_(std::move(elsewhere)) {
    open_all();
  }

  Stop run(bool in_fractions) {
    std::optional<Bounds> root;
    if (!in_fractions) root = bound_root();
    if (!root) {
      if (auto found = attack_moderate_part(problem_, open_, budget_)) return *found;
      return splits_ ? settle_in_fractions() : Unsettled{};
    }
    return past_doubts(close_from(*root));
  }

  Stop go_on_with(const Unfinished& earlier) {
    Json state = Json::from_cbor(earlier.state.read());
    grid_ = state.at("grid").get<int>();
    problem_.grid_step = state.at("grid_step");
    problem_.caution = state.at("caution");
    if (!state.at("spares").get<bool>()) problem_.need_all();
    proof_.steps = ProofSteps(state.at("steps").get<std::string>());
    open_ = state.at("branching").at("open").get<std::vector<std::size_t>>();
    // Another seed keeps the attack from trying the same points again.
    const std::uint64_t seed = budget_.seed + state["branching"].at("attacks").get<std::size_t>();
    Branching branching(problem_, state["branching"], earlier.subtrees, seed);
    state = nullptr;
    Attack attack(problem_, seed);
    Stop stop = branch(branching, attack);
    return problem_.is_enclosed() ? past_grid(stop) : past_doubts(stop);
  }

  Stop run_enclosed(bool in_fractions) {
    if (!in_fractions) {
      if (const std::optional<Bounds> root = bound_root()) return past_grid(close_from(*root));
    }
    if (auto found = attack_moderate_part(problem_, open_, budget_)) return *found;
    if (!splits_) return Unsettled{};
    Partition partition;
    if (!in_fractions && problem_.is_moderate()) {
      proof_ = {};
      grid_ = choose_grid(problem_, problem_.largest_value());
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
  /// A doubt is far below the grid's step, to which the grid rounds it up.
  Stop past_doubts(const Stop& stop) {
    return is_tie(stop) && !problem_.precision && has_few_units() ? settle_in_fractions() : stop;
  }

  /// A tie on the grid need not be one in fractions.
  Stop past_grid(Stop stop) {
    if (!is_tie(stop) || problem_.precision) return stop;
    open_all();
    const std::optional<Bounds> root = bound_root_in_fractions();
    return root ? close_from(*root) : stop;
  }

  void open_all() {
    open_.resize(problem_.cases.size());
    std::iota(open_.begin(), open_.end(), 0);
  }

  Stop close_from(const Bounds& root) {
    close_cases(root);
    if (open_.empty()) return std::nullopt;
    Attack attack(problem_, budget_.seed);
    // After an early attack, the leads are all that is new.
    const std::size_t steps = is_flat(problem_)                               ? 1
                              : early_attacks_ > 0 && !problem_.is_enclosed() ? 10
                                                                              : 30;
    if (auto found = attack.run(leads_, open_, steps, 0.25F, budget_)) return *found;
    if (!splits_) return Unsettled{};
    Branching branching(problem_, root, open_, budget_.seed);
    return branch(branching, attack);
  }

  /// All parts share one grid.
  Stop close_parts(const Partition& partition) {
    grid_ = choose_grid(problem_, partition.largest);
    Stop tie;
    for (const auto& [region, proof] : partition.parts) {
      FloatProblem own = problem_.on(region);
      own.grid_step = problem_.grid_step;
      Decision part(own, budget_, true);
      part.is_part_ = true;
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
    if (bounds_work_ < 30 * head_start || is_flat(problem_)) return;
    const bool is_enclosed = problem_.is_enclosed();
    const std::size_t steps = is_enclosed ? 30 : 5;
    const double cost = 2.0 * steps * problem_.graph.products(problem_.graph.last());
    // With few inputs, more runs only find the same points again.
    const std::size_t most = 1 + (is_enclosed ? problem_.free_inputs().size() / 64 : 0);
    const auto is_due = [&] {
      return early_attacks_ < most &&
             (is_enclosed ? 5 * early_attacks_ : early_attacks_ + 1) * cost < bounds_work_;
    };
    for (; is_due(); ++early_attacks_) {
      if (!early_attack_) early_attack_.emplace(problem_, budget_.seed + 1);
      if (auto found = early_attack_->run({}, open_, steps, is_enclosed ? 0.25F : 0.5F, budget_))
        throw Found{std::move(*found)};
      budget_.poll();
    }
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
    std::optional<Bounds> root =
        bounds_on_grid(problem_, proof_.steps, grid_, budget_,
                       [this](double work) { attack_before_bounds(work); });
    early_attack_.reset();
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
    for (const BoxCases::Open& one : open) {
      open_.push_back(one.index);
      if (leads_.size() < Attack::lanes / 2 && !problem_.region.has_shape())
        leads_.push_back({one.input, one.index});
    }
  }

  Stop settle_in_fractions() {
    grid_.reset();
    open_all();
    proof_ = {};
    proof_.steps.bound_up_to(problem_.top() - 1);
    const std::optional<SafeBounds> bounds = exact_intervals(problem_);
    if (!bounds) return Unsettled{true};
    return settle(problem_, *bounds, open_, proof_, budget_);
  }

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

  Stop branch(Branching& branching, Attack& attack) {
    // Floats can split for ever where a property holds by less than they resolve. With so few
    // units, exact linear programs on their signs end sooner than that would show.
    const double most_work = has_few_units() ? 4 * head_start : INFINITY;
    try {
      if (Stop stop = branching.run(attack, budget_, elsewhere_, most_work)) return stop;
    } catch (const OutOfTime&) {
      if (is_part_ || !grid_) throw;
      return Unsettled{.unfinished = suspended(branching)};
    }
    if (!branching.is_done()) return settle_in_fractions();
    proof_.branches.push_back(branching.take_proof());
    return std::nullopt;
  }

  std::shared_ptr<const Unfinished> suspended(Branching& branching) const {
    auto search = std::make_shared<Unfinished>();
    search->question = question_of(problem_.region, problem_.cases, problem_.precision);
    // The cases that the first bounds have closed count too.
    const double open = 1.0 * open_.size() / problem_.cases.size();
    search->share_proved = 1 - open + open * branching.share_proved();
    Json state = {{"grid", grid_},
                  {"grid_step", problem_.grid_step},
                  {"caution", problem_.caution},
                  {"spares", problem_.spares_values()},
                  {"steps", proof_.steps.text()}};
    state["branching"] = branching.suspended(search->subtrees);
    search->state = Spooled(message_of(state));
    return search;
  }

  FloatProblem& problem_;
  const Budget& budget_;
  bool splits_;
  /// Whether the region is one of several that share a proof.
  bool is_part_ = false;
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

RegionOutcome go_on_with(FloatProblem& problem, const Unfinished& earlier, const Budget& budget,
                         const Elsewhere& elsewhere) {
  Decision decision(problem, budget, true, elsewhere);
  return decision.outcome_after(decision.go_on_with(earlier));
}

std::optional<RegionProof> bound_cases(FloatProblem& problem, const Budget& budget,
                                       std::vector<double>& least) {
  return Decision(problem, budget, false).bound_cases(least);
}

}  // namespace hullproof
