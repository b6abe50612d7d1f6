#include "hullproof/regions/tightening.hpp"

#include <algorithm>

namespace hullproof {

std::size_t area_of(const FloatNode& node) {
  for (const FloatOperand& operand : node.operands) {
    if (const std::optional<Convolution>& shape = operand.exact.convolution())
      return shape->output_area();
  }
  return 1;
}

bool is_loose(const FloatProblem& problem, const Bounds& bounds, std::size_t node) {
  if (!problem.feeds_enclosed(node)) return true;
  for (std::size_t v = node + 1; v < problem.top(); ++v) {
    const FloatNode& reader = problem[v];
    if (reader.nonlinear == nullptr || reader.nonlinear->source != node) continue;
    if (reader.enclosed == nullptr || !reader.enclosed->is_tight(bounds.of(node))) return true;
  }
  return false;
}

SomeEnds both_ends(const Rows& values) {
  SomeEnds ends;
  ends.reserve(2 * values.size());
  for (const std::uint32_t i : values) ends.insert(ends.end(), {2 * i, 2 * i + 1});
  return ends;
}

double tighten_ends(const FloatProblem& problem, Bounds& bounds, std::size_t node,
                    std::span<const std::uint32_t> ends, std::size_t together, Sweep<double>& sweep,
                    const OnTightened& on_tightened) {
  double charge = 0;
  for (std::size_t first = 0; first < ends.size(); first += together) {
    const std::span own = ends.subspan(first, std::min(together, ends.size() - first));
    Batch<double>& forms = sweep.start(node, own.size());
    for (std::size_t l = 0; l < own.size(); ++l)
      forms.edit(own[l] / 2)[l] = own[l] % 2 == 0 ? 1 : -1;
    const double* least = sweep.pull_back(bounds);
    for (std::size_t l = 0; l < own.size(); ++l) {
      const std::size_t value = problem.offset(node) + own[l] / 2;
      bounds.tighten(value, own[l] % 2 == 0, least[l]);
      charge = std::max(charge, sweep.charges()[l]);
      if (on_tightened && own[l] % 2 == 0) on_tightened(value, sweep.coefficients[0], l);
    }
  }
  return charge;
}

Rows values_within(const FloatProblem& problem, const Bounds& bounds, std::size_t node,
                   Scope scope) {
  const std::size_t area = area_of(problem[node]);
  const Ranges<double> own = bounds.of(node);
  Rows units;
  units.reserve(problem[node].width);
  for (std::size_t position = 0; position < area; ++position) {
    for (std::size_t i = position; i < problem[node].width; i += area) {
      if (!problem.is_needed(node, i)) continue;
      if (scope == Scope::all ||
          (own.upper[i] > 0 && (scope == Scope::positive || own.lower[i] < 0)))
        units.push_back(i);
    }
  }
  return units;
}

void keep_list_short(const FloatProblem& problem, const Bounds& bounds, std::size_t unstable,
                     std::shared_ptr<const Listing>& listing, ProofSteps& steps) {
  if (listing && listing->size() <= 2 * unstable + 8) return;
  auto fresh = std::make_shared<Listing>(problem);
  steps.clear_list();
  for (std::size_t v = 1; v < problem.top(); ++v) steps.list(v, fresh->add(problem, bounds, v));
  listing = std::move(fresh);
}

void tighten_again(const FloatProblem& problem, Bounds& bounds, bool active_too, ProofSteps& steps,
                   Sweep<double>& sweep, const OnTightened& on_tightened) {
  // One short token does it where rectifiers are all that is relaxed, each right after its source.
  const bool is_plain = std::ranges::all_of(problem.relaxed(), [&](const auto& relaxed) {
    const auto [node, scope] = relaxed;
    const auto* next = problem[node + 1].node.template as<Rectifier>();
    return scope == Scope::unstable && problem[node].nonlinear == nullptr && next != nullptr &&
           next->source == node && problem.is_all_needed(node);
  });
  if (is_plain) steps.tighten_all(active_too);
  for (auto [node, scope] : problem.relaxed()) {
    if (!is_loose(problem, bounds, node)) continue;
    if (active_too) scope = std::max(scope, Scope::positive);
    const SomeEnds ends = both_ends(values_within(problem, bounds, node, scope));
    if (!is_plain)
      problem.is_all_needed(node) ? steps.tighten(node, scope) : steps.tighten(node, ends);
    // A pass covers the windows of all its forms, so it takes fewer where those differ.
    const bool has_windows = area_of(problem[node]) > 1 || problem[node].nonlinear != nullptr;
    const double charge =
        tighten_ends(problem, bounds, node, ends, has_windows ? 8 : 32, sweep, on_tightened);
    bounds.charged[node] = std::max(bounds.charged[node], charge);
    bounds.changed(node);
  }
}

}  // namespace hullproof
