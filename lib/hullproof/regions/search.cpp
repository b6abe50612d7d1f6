#include "hullproof/regions/search.hpp"

#include <fmt/format.h>

#include <new>
#include <utility>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/model/twins.hpp"
#include "hullproof/regions/attack.hpp"
#include "hullproof/regions/decision.hpp"
#include "hullproof/regions/first_bounds.hpp"
#include "hullproof/regions/pairs/ratio_search.hpp"
#include "hullproof/regions/subtrees.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/memory_shortage.hpp"

namespace hullproof {
namespace {

/// The model of a float run ends where rounding such a number could give infinity.
void require_finite(const Rational& magnitude, Precision precision, const char* what) {
  if (magnitude < power_of_two(largest_exponent(precision))) return;
  throw InputError(fmt::format("{} is too large for {}: it must be below 2^{}", what,
                               precision_name(precision), largest_exponent(precision)));
}

/// Each output, and then its negative.
std::vector<Case> ends_of_outputs(std::size_t outputs) {
  std::vector<Case> cases;
  for (std::size_t k = 0; k < 2 * outputs; ++k)
    cases.push_back({{.outputs = {{k / 2, k % 2 == 0 ? 1 : -1}}}});
  return cases;
}

/// For a search that has no cases of its own.
const std::vector<Case>& no_question() {
  static const std::vector<Case> cases = {{Inequality()}};
  return cases;
}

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
                                   const Elsewhere& elsewhere,
                                   const std::shared_ptr<const Unfinished>& earlier) const {
  const auto in = [&](std::optional<Precision> precision, const Elsewhere& helpers) {
    return within_limits([&] {
      FloatProblem problem = problem_of(region, cases, precision, caution);
      if (earlier && precision == precision_) return go_on_with(problem, *earlier, budget, helpers);
      return decide_problem(problem, budget, caution == Caution::exact, true, helpers);
    });
  };
  RegionOutcome outcome = in(precision_, elsewhere);
  auto* unsettled = std::get_if<Unsettled>(&outcome);
  if (unsettled != nullptr && !unsettled->within_rounding && !unsettled->unfinished)
    unsettled->unfinished = earlier;
  if (!precision_ || unsettled == nullptr || !unsettled->within_rounding) return outcome;
  // The search has ended at one such place, and another may hold a real counterexample.
  RegionOutcome real = in(std::nullopt, {});
  if (auto* open = std::get_if<Unsettled>(&real)) open->unfinished = nullptr;
  return std::holds_alternative<RegionProof>(real) ? outcome : real;
}

RegionOutcome RegionSearch::decide_quickly(const Region& region, const std::vector<Case>& cases,
                                           const Budget& budget, Caution caution) const {
  return within_limits([&] {
    FloatProblem problem = problem_of(region, cases, precision_, caution);
    return decide_problem(problem, budget, caution == Caution::exact, false);
  });
}

std::optional<Witness> RegionSearch::witness_at(const Region& region,
                                                const std::vector<Case>& cases, Vector input,
                                                Vector hull_weights) const {
  return hullproof::witness_at(problem_of(region, cases, precision_, Caution::usual),
                               std::move(input), std::move(hull_weights));
}

std::optional<RegionSearch::OutputBounds> RegionSearch::bound_outputs(const Region& region,
                                                                      const Budget& budget,
                                                                      Caution caution) const {
  OutputBounds found{{}, ends_of_outputs(graph_.outputs()), {}};
  FloatProblem problem = problem_of(region, found.cases, precision_, caution);
  std::vector<double> least;
  std::optional<RegionProof> proof = bound_cases(problem, budget, least);
  if (!proof) return std::nullopt;
  found.proof = std::move(*proof);
  for (std::size_t k = 0; k < least.size(); ++k) {
    const Rational end = decimal_towards(Towards::below, least[k], 12);
    found.cases[k][0].bias = -end;
    (k % 2 == 0 ? found.outputs.least : found.outputs.most).emplace_back(k % 2 == 0 ? end : -end);
  }
  return found;
}

std::vector<RegionPoint> RegionSearch::extreme_inputs(const Region& region,
                                                      const Budget& budget) const {
  const std::vector<Case> cases = ends_of_outputs(graph_.outputs());
  const FloatProblem problem = problem_of(region, cases, std::nullopt, Caution::usual);
  if (!problem.has_box_of_doubles()) return std::vector<RegionPoint>(cases.size());
  const bool is_small = graph_.products(graph_.last()) < 50'000;
  return Attack(problem, budget.seed).lowest_inputs(is_small ? 8 : 1, budget);
}

std::optional<RegionProof> RegionSearch::opening(const Region& region, const Budget& budget) const {
  FloatProblem problem = problem_of(region, no_question(), precision_, Caution::usual);
  ProofNode root;
  std::optional<int> grid;
  if (!bounds_on_grid(problem, root.steps, grid, budget)) return std::nullopt;
  return RegionProof{grid, proof_pieces(root)};
}

PairFinding RegionSearch::enclose(const Region& region, const ChangeRatio& ratio,
                                  const RatioGoal& goal, const Budget& budget,
                                  Caution caution) const {
  FloatProblem problem = problem_of(region, no_question(), std::nullopt, caution);
  return enclose_ratio(problem, ratio, goal, budget);
}

bool RegionSearch::has_close_twins(const Region& region) const {
  const auto twins = twins_of(graph_);
  if (twins.empty() || precision_) return false;
  std::vector<Batch<double>> values = floats_->batches<double>(1);
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the choice must be repeatable.
  for (std::size_t j = 0; j < graph_.inputs(); ++j) {
    std::generate_n(values[0].row(j), values[0].lanes(), [&] {
      return std::lerp(region.box.least[j].get_d(), region.box.most[j].get_d(), random() * 0x1p-31);
    });
  }
  floats_->run(values);
  double apart = 0;
  for (const auto& [first, second] : twins) {
    const auto own = matrix_of(values[graph_[first].sources()[0]]);
    apart += (own - matrix_of(values[graph_[second].sources()[0]])).norm() / (own.norm() + 1e-300);
  }
  return apart < 0.25 * twins.size();
}

Json RegionSearch::grow(const Region& region, const std::vector<Case>& cases, const Json& piece,
                        const Budget& budget, Caution caution) const {
  FloatProblem problem = problem_of(region, cases, precision_, caution);
  return grow_piece(problem, piece, budget);
}

}  // namespace hullproof
