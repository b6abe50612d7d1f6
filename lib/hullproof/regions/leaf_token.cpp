#include "hullproof/regions/leaf_token.hpp"

#include <algorithm>

#include "hullproof/exact/arithmetic.hpp"

namespace hullproof {
namespace {

/// The checker's lower bound of a leaf's form is `total` less the root of `ball`.
class LeafBound {
 public:
  LeafBound(const FloatProblem& problem, const SafeBounds& bounds, const LeafChoices& choices)
      : problem_(problem), bounds_(bounds), choices_(choices) {
    for (std::size_t v = 0; v < problem.top(); ++v) forms_.emplace_back(problem[v].width);
    for (std::size_t i = 0; i < choices.weights.size(); ++i) {
      const Inequality& inequality = problem.cases[choices.of_case][i];
      const Rational& share = choices.weights[i];
      for (const auto& [j, weight] : inequality.outputs) forms_.back()[j] += share * weight;
      for (const auto& [j, weight] : inequality.inputs) forms_[0][j] += share * weight;
      total += share * inequality.bias;
    }
    for (std::size_t v = problem.top(); v-- > 0;) {
      if (v == 0) pull_input();
      if (const auto* own = problem.graph[v].as<Affine>()) pull_affine(v, *own);
      if (const Maximum* own = problem[v].maximum) pull_maximum(v, *own);
    }
  }

  Rational total = 0;
  Rational ball = 0;
  /// The changes that make the checker pass on the same, before they are scaled to integers.
  std::vector<FormChange> changes;
  Vector amounts;

 private:
  /// `replaces` where the checker's slope would depend on how much tighter its bounds are.
  Rational changed(std::size_t node, std::size_t place, const Rational& plain, bool replaces) {
    const auto found = choices_.amounts.find({node, place});
    const Rational added = found == choices_.amounts.end() ? 0 : found->second;
    if (replaces || added != 0) {
      changes.push_back({{std::uint32_t(node), std::uint32_t(place)}, 0, replaces});
      amounts.emplace_back(replaces ? plain + added : added);
    }
    return plain + added;
  }

  void pull_maximum(std::size_t v, const Maximum& own) {
    const Ranges<Rational> read = ranges_read(problem_, bounds_.ranges(), v);
    for (std::size_t i = 0; i < problem_[v].width; ++i) {
      const Rational& c = forms_[v][i];
      const Envelope<Rational> envelope = own.envelope(i, read, false);
      Vector d;
      for (std::size_t m = own.windows.first(i); m < own.windows.first(i + 1); ++m) {
        const bool passes = envelope.member == m;
        // The checker may know that a value from 0 up is 0 throughout, and take the slope 0.
        const bool is_open =
            envelope.ends || own.mixes_members() || (passes && read.lower[own.windows[m]] == 0);
        d.push_back(changed(v, m, passes ? c : Rational(0), is_open && c != 0));
        forms_[own.source][own.windows[m]] += d.back();
      }
      total += own.least(i, c, d, read);
    }
  }

  void pull_affine(std::size_t v, const Affine& node) {
    total += dot(forms_[v], node.bias);
    for (std::size_t i = 0; i < node.bias.size() && !bounds_.errors.empty(); ++i)
      total -= abs(forms_[v][i]) * bounds_.errors[problem_.offset(v) + i];
    const ScaledVector c = over_common_denominator(forms_[v]);
    for (const Operand& operand : node.operands) {
      const Weights& weights = operand.map.weights();
      IntegerVector sums(operand.map.columns());
      for (std::size_t i = 0; i < node.bias.size(); ++i) {
        if (c.numerators[i] == 0) continue;
        operand.map.for_row(i, [&](std::size_t j, std::size_t place) {
          weights.add_multiple(sums[j], place, c.numerators[i]);
        });
      }
      for (std::size_t j = 0; j < sums.size(); ++j)
        forms_[operand.node][j] += fraction(sums[j], c.denominator * weights.denominator());
    }
  }

  void pull_input() {
    if (problem_.region.has_shape()) pull_shape();
    for (std::size_t j = 0; j < problem_.inputs(); ++j)
      total += forms_[0][j] * (forms_[0][j] > 0 ? bounds_.lower[j] : bounds_.upper[j]);
  }

  void pull_shape() {
    const Region& region = problem_.region;
    Vector d;
    for (std::size_t j = 0; j < problem_.inputs(); ++j) {
      d.push_back(changed(0, j, forms_[0][j], false));
      forms_[0][j] -= d[j];
      const Rational reach = region.radius * region.scale(j) * abs(d[j]);
      region.norm == Norm::max ? total -= reach : ball += reach * reach;
    }
    Vector levels;
    for (std::size_t row = 0; row < region.hull.value().size(); ++row)
      levels.push_back(dot(d, region.hull.value().point(row)));
    total += std::ranges::min(levels);
  }

  const FloatProblem& problem_;
  const SafeBounds& bounds_;
  const LeafChoices& choices_;
  /// The coefficients, by node.
  std::vector<Vector> forms_;
};

}  // namespace

std::optional<ProofSteps> leaf_token(const FloatProblem& problem, const SafeBounds& bounds,
                                     const LeafChoices& choices) {
  LeafBound bound(problem, bounds, choices);
  const Rational lead = bound.total * bound.total - bound.ball;
  bool is_strict = false;
  for (std::size_t i = 0; i < choices.weights.size(); ++i)
    is_strict = is_strict || (choices.weights[i] > 0 && problem.cases[choices.of_case][i].strict);
  if (bound.total < 0 || lead < 0 || (lead == 0 && !is_strict)) return std::nullopt;

  Vector numbers = choices.weights;
  numbers.insert(numbers.end(), bound.amounts.begin(), bound.amounts.end());
  auto [whole, scale] = over_common_denominator(numbers);
  // The checker rounds the length up, which costs at most radius / 2^64. That does not grow with
  // the choices, whereas the bound, which is at least lead / (2 total), does.
  if (bound.ball > 0 && lead > 0) {
    const Rational lack = problem.region.radius * bound.total / (lead * scale);
    for (Integer& number : whole) number <<= std::max(binary_exponent(lack) - 61, 0L);
  }
  const std::span<const Integer> weights(whole.data(), choices.weights.size());
  for (std::size_t k = 0; k < bound.changes.size(); ++k)
    bound.changes[k].amount = whole[weights.size() + k];
  ProofSteps step;
  step.close_exactly(choices.of_case, weights, {.changes = bound.changes});
  return step;
}

}  // namespace hullproof
