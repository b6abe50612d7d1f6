#include "hullproof/regions/tightening.hpp"

#include <algorithm>

#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

const Convolution* convolution_in(const FloatNode& node) {
  for (const FloatOperand& operand : node.operands) {
    if (const std::optional<Convolution>& shape = operand.exact.convolution()) return &*shape;
  }
  return nullptr;
}

/// Whether some relaxation would gain from tighter bounds on the node.
bool is_loose(const FloatProblem& problem, const Bounds& bounds, std::size_t node) {
  if (!problem.feeds_enclosed(node)) return true;
  for (std::size_t v = node + 1; v < problem.top(); ++v) {
    const FloatNode& reader = problem[v];
    if (reader.nonlinear == nullptr || reader.nonlinear->source != node) continue;
    if (reader.enclosed == nullptr || !reader.enclosed->is_tight(bounds.of(node))) return true;
  }
  return false;
}

/// Returns the largest charge. A pass reads only the bounds of earlier nodes.
double tighten_units(const FloatProblem& problem, Bounds& bounds, std::size_t node,
                     std::span<const std::uint32_t> units, Sweep<double>& sweep,
                     const OnTightened& on_tightened) {
  // A pass covers the windows of all its forms, so it takes fewer where those differ.
  const bool has_windows =
      convolution_in(problem[node]) != nullptr || problem[node].nonlinear != nullptr;
  const std::size_t together = has_windows ? 4 : 16;
  double charge = 0;
  for (std::size_t first = 0; first < units.size(); first += together) {
    const std::size_t count = std::min(together, units.size() - first);
    Batch<double>& forms = sweep.start(node, 2 * count);
    for (std::size_t k = 0; k < count; ++k) {
      double* const signs = forms.edit(units[first + k]);
      signs[2 * k] = 1;
      signs[2 * k + 1] = -1;
    }
    const double* least = sweep.pull_back(bounds);
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t value = problem.offset(node) + units[first + k];
      bounds.tighten(value, true, least[2 * k]);
      bounds.tighten(value, false, least[2 * k + 1]);
      charge = std::max({charge, sweep.charges()[2 * k], sweep.charges()[2 * k + 1]});
      if (on_tightened) on_tightened(value, sweep.coefficients[0], 2 * k);
    }
  }
  return charge;
}

void tighten_in_parallel(const FloatProblem& problem, Bounds& bounds, std::size_t node, Scope scope,
                         const Budget& budget) {
  constexpr std::size_t block = 64;
  const Rows units = values_within(problem, bounds, node, scope);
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

}  // namespace

Rows values_within(const FloatProblem& problem, const Bounds& bounds, std::size_t node,
                   Scope scope) {
  const Convolution* shape = convolution_in(problem[node]);
  const std::size_t area = shape != nullptr ? shape->output_area() : 1;
  const Ranges<double> own = bounds.of(node);
  Rows units;
  units.reserve(problem[node].width);
  for (std::size_t position = 0; position < area; ++position) {
    for (std::size_t i = position; i < problem[node].width; i += area) {
      if (scope == Scope::all ||
          (own.upper[i] > 0 && (scope == Scope::positive || own.lower[i] < 0)))
        units.push_back(i);
    }
  }
  return units;
}

void tighten_again(const FloatProblem& problem, Bounds& bounds, bool active_too, ProofSteps& steps,
                   Sweep<double>& sweep, const OnTightened& on_tightened) {
  // One short token does it where rectifiers are all that is relaxed, each right after its source.
  const bool is_plain = std::ranges::all_of(problem.relaxed(), [&](const auto& relaxed) {
    const auto [node, scope] = relaxed;
    const auto* next = problem[node + 1].node.template as<Rectifier>();
    return scope == Scope::unstable && problem[node].nonlinear == nullptr && next != nullptr &&
           next->source == node;
  });
  if (is_plain) steps.tighten_all(active_too);
  for (auto [node, scope] : problem.relaxed()) {
    if (!is_loose(problem, bounds, node)) continue;
    if (active_too) scope = std::max(scope, Scope::positive);
    if (!is_plain) steps.tighten(node, scope);
    const double charge = tighten_units(
        problem, bounds, node, values_within(problem, bounds, node, scope), sweep, on_tightened);
    bounds.charged[node] = std::max(bounds.charged[node], charge);
    bounds.changed(node);
  }
}

Bounds first_bounds(const FloatProblem& problem, ProofNode& proof, const Budget& budget) {
  Bounds bounds(problem);
  std::size_t next = 1;
  for (const auto& [v, scope] : problem.relaxed()) {
    for (; next <= v; ++next) bounds.bound(next);
    if (bounds.unbounded) return bounds;
    // Intervals are exact for a node that reads a box alone, and a function of each value or a
    // maximum gains little on them.
    const bool reads_box = !problem.region.has_shape() && problem[v].operands.size() == 1 &&
                           problem[v].operands[0].node == 0;
    if (reads_box || problem[v].maximum != nullptr || problem[v].outlined != nullptr) continue;
    if (!is_loose(problem, bounds, v)) continue;
    proof.steps.bound_up_to(v);
    proof.steps.tighten(v, scope);
    tighten_in_parallel(problem, bounds, v, scope, budget);
  }
  for (; next < problem.top(); ++next) bounds.bound(next);
  proof.steps.bound_up_to(problem.top() - 1);
  return bounds;
}

}  // namespace hullproof
