#include "exact_bounds.hpp"

#include <algorithm>

#include "resources.hpp"

namespace hullproof_check {

ExactBounds::ExactBounds(const Problem& problem) : problem_(&problem) { bound_next(); }

Rational ExactBounds::largest_reach() const {
  Rational largest = 0;
  for (const auto& node : nodes_) {
    for (const auto& [lower, upper] : metered(node->ends))
      largest = std::max<Rational>({largest, -lower, upper});
  }
  return largest;
}

ExactValues ExactBounds::first_bounds(std::size_t v) const {
  return problem_->graph[v].visit([&](const auto& op) { return op.first_bounds(*this); });
}

void ExactBounds::append(ExactValues values) {
  nodes_.push_back(std::make_shared<const ExactValues>(std::move(values)));
}

void ExactBounds::replace(std::size_t node, std::vector<Interval> ends) {
  nodes_[node] = std::make_shared<const ExactValues>(ExactValues{std::move(ends), of(node).errors});
  for (std::size_t v = node + 1; v < bounded(); ++v) {
    if (bounded_node(problem_->graph, v) == node)
      nodes_[v] = std::make_shared<const ExactValues>(first_bounds(v));
  }
}

void ExactBounds::move_end(const Step& step, Interval& t) const {
  const Rational end = ExactPass(*this, step).total / step.weights[0];
  (step.weights[0] > 0 ? t.lower : t.upper) = Rational(std::clamp(end, t.lower, t.upper));
}

void ExactBounds::tighten(std::size_t node, const SomeEnds& chosen) {
  std::vector<Interval> ends = metered(of(node).ends);
  for (const std::uint32_t k : chosen) move_end({node, k / 2, {k % 2 == 0 ? 1 : -1}}, ends[k / 2]);
  replace(node, std::move(ends));
}

void ExactBounds::tighten(const Step& step) {
  std::vector<Interval> ends = of(step.node).ends;
  move_end(step, ends[step.first]);
  replace(step.node, std::move(ends));
}

bool ExactBounds::crosses(const Step& step) const {
  return ExactPass(*this, step).total >
         -least_product(-step.weights[0], of(step.node).ends[step.first]);
}

int ExactBounds::sign_of_least(const Step& step) const { return sgn(ExactPass(*this, step).total); }

void ExactBounds::narrow(const Step& step) {
  const ExactPass form(*this, step);
  const Rational room = positive_part(-form.total);
  std::vector<Interval> ends = of(0).ends;
  for (std::size_t j = 0; j < ends.size(); ++j) {
    const Rational& w = form.coefficients[0][j];
    auto& [lower, upper] = ends[j];
    if (w > 0) upper = std::min<Rational>(upper, lower + times(room, 1 / w));
    if (w < 0) lower = std::max<Rational>(lower, upper + times(room, 1 / w));
  }
  replace(0, std::move(ends));
}

void ExactBounds::split(Place place, const std::optional<Rational>& at, bool upper_side) {
  std::vector<Interval> ends = metered(of(place.node).ends);
  auto& [lower, upper] = ends[place.unit];
  const Rational cut = at ? *at : times(lower + upper, fraction(1, 2));
  for (Rational* end : {&lower, &upper})
    *end = upper_side ? std::max(*end, cut) : std::min(*end, cut);
  replace(place.node, std::move(ends));
}

double ExactBounds::bytes() const {
  double sum = dropped.bytes();
  for (const auto& node : nodes_) {
    for (const auto& [lower, upper] : node->ends)
      sum += 128 + (bits_of(lower) + bits_of(upper)) / 8.0;
  }
  return sum;
}

ExactPass::ExactPass(const ExactBounds& of_branch, const Step& step) : bounds(of_branch) {
  const Graph& graph = bounds.problem().graph;
  for (const auto& [place, slope] : step.slopes) slopes_[{place.node, place.unit}] = slope;
  for (const Step::Change& change : step.changes)
    changes_[{change.place.node, change.place.unit}] = &change;
  for (std::size_t v = 0; v <= step.node; ++v) {
    spend(64.0 * graph[v].width);
    coefficients.emplace_back(graph[v].width);
  }
  std::ranges::copy(step.weights, coefficients[step.node].begin() + step.first);
  for (std::size_t v = step.node + 1; v-- > 0;)
    graph[v].visit([&](const auto& op) { op.pull_back(*this, v); });
}

std::optional<Rational> ExactPass::slope(std::size_t node, std::size_t place) const {
  const auto found = slopes_.find({node, place});
  return found == slopes_.end() ? std::nullopt
                                : std::optional(fraction(found->second, slope_steps));
}

Rational ExactPass::changed(std::size_t node, std::size_t place, const Rational& d) const {
  const auto found = changes_.find({node, place});
  if (found == changes_.end()) return d;
  return found->second->amount + (found->second->replaces ? 0 : d);
}

bool ExactPass::has_change(std::size_t node, std::size_t begin, std::size_t end) const {
  return changes_.lower_bound({node, begin}) != changes_.lower_bound({node, end});
}

}  // namespace hullproof_check
