#include "hullproof/regions/tightening.hpp"

#include <algorithm>

#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// Returns the largest charge. A pass reads only the bounds of earlier nodes.
double tighten_units(const FloatProblem& problem, Bounds& bounds, std::size_t node,
                     std::span<const std::uint32_t> units, Sweep<double>& sweep,
                     const OnTightened& on_tightened) {
  constexpr std::size_t together = Pack<double>::lanes / 2;
  double charge = 0;
  for (std::size_t first = 0; first < units.size(); first += together) {
    const std::size_t count = std::min(together, units.size() - first);
    Packs<double>& forms = sweep.start(node);
    for (std::size_t k = 0; k < count; ++k) {
      Pack<double> signs;
      signs.set(2 * k, 1);
      signs.set(2 * k + 1, -1);
      forms.add(units[first + k], signs);
    }
    const Pack<double> least = sweep.pull_back(bounds);
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t value = problem.offset(node) + units[first + k];
      bounds.tighten(value, true, least[2 * k]);
      bounds.tighten(value, false, least[2 * k + 1]);
      charge = std::max({charge, sweep.charge[2 * k], sweep.charge[2 * k + 1]});
      if (on_tightened) on_tightened(value, sweep.coefficients[0], 2 * k);
    }
  }
  return charge;
}

}  // namespace

std::vector<std::uint32_t> unstable_values(const FloatProblem& problem, const Bounds& bounds,
                                           std::size_t node, bool all) {
  std::vector<std::uint32_t> units;
  units.reserve(problem[node].width);
  for (std::uint32_t i = 0; i < problem[node].width; ++i) {
    const std::size_t k = problem.offset(node) + i;
    if (bounds.upper[k] > 0 && (all || bounds.lower[k] < 0)) units.push_back(i);
  }
  return units;
}

void tighten(const FloatProblem& problem, Bounds& bounds, std::size_t node, bool all,
             Sweep<double>& sweep, const OnTightened& on_tightened) {
  const double charge = tighten_units(
      problem, bounds, node, unstable_values(problem, bounds, node, all), sweep, on_tightened);
  bounds.charged[node] = std::max(bounds.charged[node], charge);
  bounds.changed(node);
}

void tighten_in_parallel(const FloatProblem& problem, Bounds& bounds, std::size_t node,
                         const Budget& budget) {
  constexpr std::size_t block = 64;
  const std::vector<std::uint32_t> units = unstable_values(problem, bounds, node);
  std::vector<double> charges(1 + units.size() / block, bounds.charged[node]);
  parallel_blocks(units.size(), block, [&](std::size_t begin, std::size_t end) {
    budget.poll();
    Sweep<double> sweep(problem);
    charges[begin / block] = tighten_units(problem, bounds, node,
                                           std::span(units).subspan(begin, end - begin), sweep, {});
  });
  bounds.charged[node] = std::max(bounds.charged[node], std::ranges::max(charges));
  bounds.changed(node);
}

Bounds first_bounds(const FloatProblem& problem, ProofNode& proof, const Budget& budget) {
  Bounds bounds(problem);
  for (std::size_t v = 1; v < problem.top(); ++v) {
    bounds.bound(v);
    // On a box, intervals are exact for a node that reads the input alone.
    const bool is_exact = !problem.region.has_shape() && problem[v].operands.size() == 1 &&
                          problem[v].operands[0].node == 0;
    if (is_exact || std::ranges::count(problem.rectified(), v) == 0) continue;
    proof.steps.bound_up_to(v);
    proof.steps.tighten(v);
    tighten_in_parallel(problem, bounds, v, budget);
  }
  proof.steps.bound_up_to(problem.top() - 1);
  return bounds;
}

}  // namespace hullproof
