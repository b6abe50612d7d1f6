#include "exact_bounds.hpp"

#include <algorithm>
#include <map>

#include "resources.hpp"

namespace hullproof_check {
namespace {

Rational positive_part(const Rational& t) { return t > 0 ? t : 0; }

Rational least_product(const Rational& weight, const Interval& x) {
  return times(weight, weight > 0 ? x.lower : x.upper);
}

/// The slope of the line that stands for max(0, t): the chord where the coefficient is negative,
/// and otherwise a line through the kink.
Rational slope_at(const Interval& t, const Rational& coefficient,
                  const std::optional<Rational>& given) {
  if (t.upper <= 0) return 0;
  if (t.lower >= 0) return 1;
  Rational chord = t.upper / (t.upper - t.lower);
  if (coefficient < 0) return chord;
  return given.value_or(std::clamp<Rational>(steepness * chord - fraction(steepness - 1, 2), 0, 1));
}

/// A step's slopes and changes, by place.
class Choices {
 public:
  explicit Choices(const Step& step) {
    for (const auto& [place, slope] : step.slopes) slopes_[{place.node, place.unit}] = slope;
    for (const Step::Change& change : step.changes) {
      changes_[{change.place.node, change.place.unit}] = &change;
    }
  }
  std::optional<Rational> slope(std::size_t node, std::size_t unit) const {
    const auto found = slopes_.find({node, unit});
    return found == slopes_.end() ? std::nullopt
                                  : std::optional(fraction(found->second, slope_steps));
  }
  Rational changed(std::size_t node, std::size_t unit, const Rational& d) const {
    const auto found = changes_.find({node, unit});
    if (found == changes_.end()) return d;
    return found->second->amount + (found->second->replaces ? 0 : d);
  }

 private:
  std::map<std::pair<std::size_t, std::size_t>, int> slopes_;
  std::map<std::pair<std::size_t, std::size_t>, const Step::Change*> changes_;
};

}  // namespace

ExactBounds::ExactBounds(const Problem& problem)
    : bounds{problem.region.box}, errors(1), problem_(&problem) {}

Interval ExactBounds::at(std::size_t node, std::size_t unit) const {
  const std::size_t source = bounded_node(problem_->graph, node);
  const Interval& t = bounds[source][unit];
  return source == node ? t : Interval{positive_part(t.lower), positive_part(t.upper)};
}

Rational ExactBounds::largest_reach() const {
  Rational largest = 0;
  for (const std::vector<Interval>& node : bounds) {
    for (const auto& [lower, upper] : metered(node))
      largest = std::max<Rational>({largest, -lower, upper});
  }
  return largest;
}

void ExactBounds::bound_next() {
  const Node& node = problem_->graph[bounded()];
  const std::optional<Floats>& floats = problem_->floats;
  std::vector<Interval> found;
  std::vector<Rational> error;
  const Rational doubt = node.doubt == 0 ? 0 : times(node.doubt, 1 + largest_reach());
  for (std::size_t i = 0; i < node.width && !node.rectifies; ++i) {
    const Rational bias = node.bias.at(0, i);
    Interval sum = {bias, bias};
    Rational size = abs(bias);
    Rational operands = 1;
    std::size_t k = node.roundings.value_or(0);
    const bool errs = floats && k > 0;
    for (const auto& [source, map] : node.operands) {
      for (const auto& [j, numerator] : map->entries(i)) {
        const Rational w = fraction(numerator, map->weights().denominator());
        const Interval x = at(source, j);
        sum.lower += least_product(w, x);
        sum.upper -= least_product(-w, x);
        if (!errs) continue;
        const Rational reach = std::max<Rational>(-x.lower, x.upper);
        size += times(abs(w), reach);
        operands += abs(w) + reach;
        ++k;
      }
    }
    Rational own = doubt;
    if (errs) {
      require_that(size, Is::below, Rational(1) << floats->top, "a run may overflow at value ", i);
      own += times(floats->gamma(k), size) + (8 * k * operands >> (floats->top - 1));
    }
    if (errs || doubt != 0) {
      sum = {sum.lower - own, sum.upper + own};
      error.push_back(std::move(own));
    }
    require_room(4.0 * node.width, bits_of(sum.lower) + bits_of(sum.upper));
    found.push_back(std::move(sum));
  }
  bounds.push_back(std::move(found));
  errors.push_back(std::move(error));
}

ExactBounds::Pulled ExactBounds::pull_back(const Step& step) const {
  const Graph& graph = problem_->graph;
  const Choices choices(step);
  std::vector<std::vector<Rational>> c;
  for (std::size_t v = 0; v <= step.node; ++v) {
    spend(64.0 * graph[v].width);
    c.emplace_back(graph[v].width);
  }
  std::ranges::copy(step.weights, c[step.node].begin() + step.first);
  Rational constant = 0;
  for (std::size_t v = step.node; v > 0; --v) {
    const Node& node = graph[v];
    for (std::size_t i = 0; i < node.width; ++i) {
      const Rational& own = c[v][i];
      if (node.rectifies) {
        // own · max(0, t) = d · t + a rest, whose least value lies at an end or at the kink.
        const Interval t = at(*node.rectifies, i);
        const Rational d = choices.changed(v, i, own * slope_at(t, own, choices.slope(v, i)));
        const auto rest = [&](const Rational& s) -> Rational {
          return times(own, positive_part(s)) - times(d, s);
        };
        constant += std::min(
            {rest(t.lower), rest(t.upper), rest(std::clamp<Rational>(0, t.lower, t.upper))});
        c[*node.rectifies][i] += d;
        continue;
      }
      if (own == 0) continue;
      constant += times(own, node.bias.at(0, i));
      if (v < bounded() && !errors[v].empty()) constant -= times(abs(own), errors[v][i]);
      for (const auto& [source, map] : node.operands) {
        const Rational factor = own / map->weights().denominator();
        for (const auto& [j, weight] : map->entries(i)) c[source][j] += times(factor, weight);
      }
    }
  }
  if (problem_->region.shape) {
    // d · x is bounded on the shape, and the rest on the box.
    std::vector<Rational> d;
    for (std::size_t j = 0; j < c[0].size(); ++j) {
      d.push_back(choices.changed(0, j, c[0][j] * choices.slope(0, j).value_or(1)));
      c[0][j] -= d.back();
    }
    constant += problem_->region.least_on_shape(row_of(d));
  }
  return {constant, std::move(c[0])};
}

Rational ExactBounds::least(const Pulled& form) const {
  Rational sum = form.constant;
  for (std::size_t j = 0; j < form.weights.size(); ++j) {
    sum += least_product(form.weights[j], bounds[0][j]);
  }
  return sum;
}

void ExactBounds::tighten(std::size_t node, bool all) {
  for (std::size_t i = 0; i < bounds[node].size(); ++i) {
    if ((bounds[node][i].lower >= 0 && !all) || bounds[node][i].upper <= 0) continue;
    for (const int sign : {1, -1}) tighten({node, i, {sign}});
  }
}

void ExactBounds::tighten(const Step& step) {
  const Rational end = least(pull_back(step)) / step.weights[0];
  auto& [lower, upper] = bounds[step.node][step.first];
  (step.weights[0] > 0 ? lower : upper) = Rational(std::clamp(end, lower, upper));
}

bool ExactBounds::crosses(const Step& step) const {
  return least(pull_back(step)) > -least_product(-step.weights[0], bounds[step.node][step.first]);
}

int ExactBounds::sign_of_least(const Step& step) const { return sgn(least(pull_back(step))); }

void ExactBounds::narrow(const Step& step) {
  const Pulled form = pull_back(step);
  const Rational room = positive_part(-least(form));
  for (std::size_t j = 0; j < form.weights.size(); ++j) {
    const Rational& w = form.weights[j];
    auto& [lower, upper] = bounds[0][j];
    if (w > 0) upper = std::min<Rational>(upper, lower + times(room, 1 / w));
    if (w < 0) lower = std::max<Rational>(lower, upper + times(room, 1 / w));
  }
}

void ExactBounds::split(Place place, const std::optional<Rational>& at, bool upper_side) {
  auto& [lower, upper] = bounds[place.node][place.unit];
  const Rational cut = at ? *at : times(lower + upper, fraction(1, 2));
  for (Rational* end : {&lower, &upper})
    *end = upper_side ? std::max(*end, cut) : std::min(*end, cut);
}

double ExactBounds::bytes() const {
  double sum = 0;
  for (const std::vector<Interval>& node : bounds) {
    for (const auto& [lower, upper] : node) sum += 256 + (bits_of(lower) + bits_of(upper)) / 4.0;
  }
  return sum;
}

}  // namespace hullproof_check
