#include "hullproof/testing/solvers/claimed_input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/model/drift.hpp"

namespace hullproof {
namespace {

/// The greatest distance of a coordinate from its interval, and that coordinate.
std::pair<Rational, std::size_t> excess_over(const Box& box, const Vector& x) {
  std::pair<Rational, std::size_t> worst = {0, 0};
  for (std::size_t j = 0; j < x.size(); ++j) {
    const Rational excess = std::max<Rational>(box.least[j] - x[j], x[j] - box.most[j]);
    if (excess > worst.first) worst = {excess, j};
  }
  return worst;
}

/// How far the worst inequality is from holding; nothing if all hold.
std::optional<Rational> shortfall_of(const Case& one, const Vector& x, const Vector& y) {
  std::optional<Rational> worst;
  for (const Inequality& own : one) {
    if (own.holds_at(x, y)) continue;
    const Rational level = own.level_at(x, y);
    if (!worst || level > *worst) worst = level;
  }
  return worst;
}

std::optional<std::string> flaw_at(const Graph& graph, const Property& property, const Vector& x) {
  const Vector y = evaluate(graph, x);
  std::optional<std::pair<Rational, std::size_t>> outside;
  std::optional<Rational> nearest;
  for (const auto& [box, cases] : property.queries) {
    if (const auto excess = excess_over(box, x); excess.first > 0) {
      if (!outside || excess < *outside) outside = excess;
      continue;
    }
    for (const Case& one : cases) {
      const std::optional<Rational> shortfall = shortfall_of(one, x, y);
      if (!shortfall) return std::nullopt;
      if (!nearest || *shortfall < *nearest) nearest = shortfall;
    }
  }
  if (nearest == 0) return "only meets the bound of a strict condition";
  if (nearest) return fmt::format("misses the conditions by {}", approximate(*nearest));
  return fmt::format("has X_{} outside the region by {}", outside.value().second,
                     approximate(outside.value().first));
}

}  // namespace

std::optional<std::string> flaw_of_counterexample(const Graph& graph, const Property& property,
                                                  const Vector& typed, Precision precision) {
  if (typed.size() != graph.inputs())
    return fmt::format("has {} values for {} inputs", typed.size(), graph.inputs());
  if (!flaw_at(graph, property, nearest_floats(typed, precision))) return std::nullopt;
  return flaw_at(graph, property, typed);
}

bool rests_on_doubts(const Graph& graph, const Property& property, const Vector& typed,
                     Precision precision) {
  if ((!graph.has_doubts() && !graph.is_enclosed()) || typed.size() != graph.inputs()) return false;
  bool may_be_met = false;
  for (const Vector& x : {nearest_floats(typed, precision), typed}) {
    const Rational drift = Drift(graph).at(x);
    const Vector y = evaluate(graph, x);
    for (const auto& [box, cases] : property.queries) {
      if (!box.contains(x)) continue;
      for (const Case& one : cases) {
        if (is_met_despite(drift, one, x, y)) return false;
        may_be_met = may_be_met || is_met_despite(-drift, one, x, y);
      }
    }
  }
  return may_be_met;
}

Property property_at(Property property, const Vector& typed, Precision precision) {
  const Vector x = nearest_floats(typed, precision);
  const auto excludes_x = [&](const Inequality& own) {
    return own.outputs.empty() && !own.holds_at(x, {});
  };
  for (auto& [box, cases] : property.queries) {
    box = {nearest_floats(box.least, precision), nearest_floats(box.most, precision)};
    if (x.size() != box.least.size() || !box.contains(x)) cases.clear();
    std::erase_if(cases, [&](const Case& one) { return std::ranges::any_of(one, excludes_x); });
    box = {x, x};
  }
  std::erase_if(property.queries, [](const Query& query) { return query.cases.empty(); });
  return property;
}

}  // namespace hullproof
