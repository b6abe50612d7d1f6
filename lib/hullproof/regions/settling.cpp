#include "hullproof/regions/settling.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "hullproof/model/drift.hpp"
#include "hullproof/regions/leaf_solution.hpp"

namespace hullproof {
namespace {

class Settler {
 public:
  Settler(const FloatProblem& problem, SafeBounds bounds, std::size_t of_case, const Budget& budget)
      : problem_(problem), bounds_(std::move(bounds)), case_(of_case), budget_(budget) {}

  Stop settle(ProofNode& node) {
    budget_.poll();
    LeafProgram<double> quick(problem_, bounds_, case_);
    const LeafSolution solution = solve_on_region(quick, problem_, budget_);
    if (solution.token) return close(node, *solution.token);
    if (!solution.is_open) return settle_exactly(node);
    if (auto found = rounded_witness(quick.input(), quick.hull_weights())) return *found;
    if (const std::optional<Place> unit = quick.worst_unit()) return split(node, *unit);
    if (!problem_.precision || !problem_.is_moderate()) return settle_exactly(node);
    return give_up(quick.input(), quick.hull_weights());
  }

 private:
  Stop settle_exactly(ProofNode& node) {
    LeafProgram<Rational> exact(problem_, bounds_, case_);
    const LeafSolution solution = solve_on_region(exact, problem_, budget_);
    if (solution.token) return close(node, *solution.token);
    if (!solution.is_open) return Unsettled{true};
    if (const std::optional<Place> unit = exact.worst_unit()) return split(node, *unit);
    const std::vector<double> input = doubles_of(exact.input());
    const std::vector<double> weights = doubles_of(exact.hull_weights());
    if (auto found = rounded_witness(input, weights)) return *found;
    if (auto found = witness_at(problem_, exact.input(), exact.hull_weights())) return *found;
    return give_up(input, weights);
  }

  static Stop close(ProofNode& node, const ProofSteps& leaf) {
    node.steps.append(leaf);
    return std::nullopt;
  }

  std::optional<Witness> rounded_witness(std::span<const double> input,
                                         std::span<const double> weights) const {
    return problem_.has_box_of_doubles() ? witness_near(problem_, input, weights) : std::nullopt;
  }

  Stop split(ProofNode& node, Place place) {
    node.steps.split_at_zero(place);
    const std::size_t k = problem_.offset(place.node) + place.unit;
    for (Vector* ends : {&bounds_.upper, &bounds_.lower}) {
      const Rational kept = std::exchange((*ends)[k], 0);
      if (Stop stop = settle(*node.add_branch())) return stop;
      (*ends)[k] = kept;
    }
    return std::nullopt;
  }

  /// Some rounding errors would meet the case here. Whether a run has them shows only by trying.
  Stop give_up(const std::vector<double>& input, const std::vector<double>& weights) const {
    std::mt19937_64 random(budget_.seed);
    std::size_t products = 1;
    for (const Node& node : problem_.graph.nodes()) {
      for (const Operand& operand : node.operands) products += operand.map.products();
    }
    // About a second of exact runs, at ever smaller distances from the program's point.
    for (std::size_t tries = 0;
         tries < std::min<std::size_t>(2000, 1 + 500'000 / products) && !budget_.exhausted();
         ++tries) {
      std::vector<double> near = input;
      for (std::size_t j = 0; j < near.size(); ++j) {
        const double anywhere = std::lerp(problem_.least[j], problem_.most[j],
                                          static_cast<double>(random() >> 11) * 0x1p-53);
        near[j] = std::lerp(near[j], anywhere, std::ldexp(1, -static_cast<int>(tries % 20)));
      }
      if (auto found = rounded_witness(near, weights)) return *found;
    }
    return Unsettled{true};
  }

  const FloatProblem& problem_;
  SafeBounds bounds_;
  std::size_t case_;
  const Budget& budget_;
};

}  // namespace

SafeBounds widened(const FloatProblem& problem, const Bounds& bounds) {
  SafeBounds safe;
  double room = 0;
  for (std::size_t v = 0; v < problem.top(); ++v) {
    const std::size_t first = problem.offset(v);
    if (!problem[v].is_rectifier())
      room = 4 * problem.caution * bounds.charged[v] + 1e-12 * bounds.reach[v] +
             16 * problem.grid_step;
    for (std::size_t k = first; k < problem.offset(v + 1); ++k) {
      // An end of 0 comes from a split, or from a rectifier, and is exact.
      safe.lower.emplace_back(v > 0 && bounds.lower[k] == 0 ? 0 : bounds.lower[k] - room);
      safe.upper.emplace_back(v > 0 && bounds.upper[k] == 0 ? 0 : bounds.upper[k] + room);
      if (bounds.errors() != nullptr)
        safe.errors.emplace_back(
            bounds.errors()[k] > 0 ? bounds.errors()[k] * (1 + 1e-5) + 16 * problem.grid_step : 0);
      if (v > 0) continue;
      safe.lower[k] =
          std::clamp(safe.lower[k], problem.region.box.least[k], problem.region.box.most[k]);
      safe.upper[k] =
          std::clamp(safe.upper[k], problem.region.box.least[k], problem.region.box.most[k]);
    }
  }
  return safe;
}

std::optional<SafeBounds> exact_intervals(const FloatProblem& problem) {
  SafeBounds safe{problem.region.box.least, problem.region.box.most,
                  Vector(problem.has_errors() ? problem.offset(problem.top()) : 0)};
  for (std::size_t v = 1; v < problem.top(); ++v) {
    const Node& node = problem.graph[v];
    const Rational doubt = node.doubt == 0
                               ? node.doubt
                               : node.doubt * (1 + std::max(largest_magnitude(safe.lower),
                                                            largest_magnitude(safe.upper)));
    for (std::size_t i = 0; i < node.width; ++i) {
      if (node.kind == Node::Kind::rectifier) {
        for (Vector* ends : {&safe.lower, &safe.upper})
          ends->push_back(std::max<Rational>((*ends)[problem.offset(node.source) + i], 0));
        continue;
      }
      Rational lower = node.bias[i];
      Rational upper = lower;
      Rational size = abs(lower);
      Rational operands = 1;
      std::size_t k = node.roundings.value_or(0);
      const bool errs = problem.precision && k > 0;
      for (const Operand& operand : node.operands) {
        for (const auto& [j, weight] : operand.map.unit(i).terms) {
          const Rational& l = safe.lower[problem.offset(operand.node) + j];
          const Rational& u = safe.upper[problem.offset(operand.node) + j];
          lower += weight * (weight > 0 ? l : u);
          upper += weight * (weight > 0 ? u : l);
          const Rational reach = std::max<Rational>(-l, u);
          size += abs(weight) * reach;
          operands += abs(weight) + reach;
          ++k;
        }
      }
      Rational error = doubt;
      if (errs) {
        const int top = largest_exponent(*problem.precision);
        if (size >= power_of_two(top)) return std::nullopt;
        error += size * k / (power_of_two(significant_bits(*problem.precision)) - k) +
                 8 * k * operands * power_of_two(1 - top);
      }
      if (error != 0) safe.errors[safe.lower.size()] = error;
      safe.lower.emplace_back(lower - error);
      safe.upper.emplace_back(upper + error);
    }
  }
  return safe;
}

Stop settle(const FloatProblem& problem, const SafeBounds& bounds,
            std::span<const std::size_t> open, ProofNode& node, const Budget& budget) {
  for (const std::size_t k : open) {
    if (Stop stop = Settler(problem, bounds, k, budget).settle(*node.add_case(k, k == open.back())))
      return stop;
  }
  return std::nullopt;
}

}  // namespace hullproof
