#include "hullproof/regions/settling.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "hullproof/regions/leaf_solution.hpp"
#include "hullproof/run/random.hpp"

namespace hullproof {
namespace {

class Settler {
 public:
  Settler(const FloatProblem& problem, std::size_t of_case, const Budget& budget)
      : problem_(problem), case_(of_case), budget_(budget) {}

  Stop settle(const SafeBounds& bounds, ProofNode& node) const {
    budget_.poll();
    const std::vector<double> lower = doubles_of(bounds.lower);
    const std::vector<double> upper = doubles_of(bounds.upper);
    const Part part{bounds, {lower.data(), upper.data(), bounds.sides.data()}, node};
    const Optimum<double> solution = solved(part.doubles, doubles_of(bounds.errors));
    if (closes(solution, part)) return std::nullopt;
    if (!solution.is_open) return settle_exactly(part);
    if (auto found = rounded_witness(solution.input, solution.hull_weights)) return *found;
    if (solution.worst_member) return split(part, *solution.worst_member);
    if (!problem_.precision || !problem_.is_moderate()) return settle_exactly(part);
    return give_up(solution.input, solution.hull_weights);
  }

 private:
  struct Part {
    const SafeBounds& bounds;
    Ranges<double> doubles;
    ProofNode& proof;
  };

  /// The rest is set only if the case is open.
  template <class T>
  struct Optimum : LeafSolution {
    std::vector<T> input = {};
    std::vector<T> hull_weights = {};
    std::optional<Place> worst_member = {};
  };

  /// The program is large, and must be gone before a split makes the next.
  template <class T>
  Optimum<T> solved(const Ranges<T>& bounds, const std::vector<T>& errors) const {
    TriangleProgram<T> program(problem_);
    program.set_up(bounds, errors.empty() ? nullptr : errors.data(), Conditions::kept, budget_);
    program.aim_at(case_);
    LeafSolution solution = solve_on_region(program, problem_, budget_);
    if (!solution.is_open) return {std::move(solution)};
    return {std::move(solution), program.input(), program.hull_weights(), program.worst_member()};
  }

  /// Appends the leaf, if the solution gives one.
  bool closes(const LeafSolution& solution, const Part& part) const {
    if (!solution.choices) return false;
    const std::optional<ProofSteps> token = leaf_token(problem_, part.bounds, *solution.choices);
    if (token) part.proof.steps.append(*token);
    return token.has_value();
  }

  Stop settle_exactly(const Part& part) const {
    // Each value is a row of long fractions, and two million of those take a gigabyte.
    std::size_t variables = problem_.free_inputs().size();
    for (const auto& [v, scope] : problem_.relaxed()) {
      for (std::size_t k = problem_.offset(v); k < problem_.offset(v + 1); ++k)
        variables += part.doubles.lower[k] < 0 && part.doubles.upper[k] > 0 ? 1 : 0;
    }
    if (variables * (problem_.offset(problem_.top()) - problem_.inputs()) > 2'000'000)
      return Unsettled{true};
    const Optimum<Rational> solution = solved(part.bounds.ranges(), part.bounds.errors);
    if (closes(solution, part)) return std::nullopt;
    if (!solution.is_open) return Unsettled{true};
    if (solution.worst_member) return split(part, *solution.worst_member);
    const std::vector<double> input = doubles_of(solution.input);
    const std::vector<double> weights = doubles_of(solution.hull_weights);
    if (auto found = rounded_witness(input, weights)) return *found;
    if (auto found = witness_at(problem_, solution.input, solution.hull_weights)) return *found;
    return give_up(input, weights);
  }

  std::optional<Witness> rounded_witness(std::span<const double> input,
                                         std::span<const double> weights) const {
    return problem_.has_box_of_doubles() ? witness_near(problem_, input, weights) : std::nullopt;
  }

  Stop split(const Part& part, Place member) const {
    const Maximum& own = *problem_[member.node].maximum;
    part.proof.steps.split_member(own, member);
    const Ranges<double> read = ranges_read(problem_, part.doubles, member.node);
    const std::size_t value = own.windows.owner(member.unit);
    const std::span sides(read.sides + own.windows.first(value),
                          read.sides + own.windows.first(value + 1));
    for (const bool second : {false, true}) {
      SafeBounds bounds = part.bounds;
      for (const auto [fixed, side] : own.branch(member.unit, second, read, sides))
        bounds.fix(problem_, {member.node, static_cast<std::uint32_t>(fixed)}, side);
      if (Stop stop = settle(bounds, *part.proof.add_branch())) return stop;
    }
    return std::nullopt;
  }

  /// Some rounding errors would meet the case here. Whether a run has them shows only by trying.
  Stop give_up(const std::vector<double>& input, const std::vector<double>& weights) const {
    std::mt19937_64 random(budget_.seed);
    const std::size_t products = 1 + problem_.graph.products(problem_.graph.last());
    // About a second of exact runs, at ever smaller distances from the program's point.
    for (std::size_t tries = 0;
         tries < std::min<std::size_t>(2000, 1 + 500'000 / products) && !budget_.exhausted();
         ++tries) {
      std::vector<double> near = input;
      for (std::size_t j = 0; j < near.size(); ++j) {
        const double anywhere =
            std::lerp(problem_.least[j], problem_.most[j], uniform_share(random));
        near[j] = std::lerp(near[j], anywhere, std::ldexp(1, -static_cast<int>(tries % 20)));
      }
      if (auto found = rounded_witness(near, weights)) return *found;
    }
    return Unsettled{true};
  }

  const FloatProblem& problem_;
  std::size_t case_;
  const Budget& budget_;
};

}  // namespace

Stop settle(const FloatProblem& problem, const SafeBounds& bounds,
            std::span<const std::size_t> open, ProofNode& node, const Budget& budget) {
  for (const std::size_t k : open) {
    if (Stop stop = Settler(problem, k, budget).settle(bounds, *node.add_case(k, k == open.back())))
      return stop;
  }
  return std::nullopt;
}

}  // namespace hullproof
