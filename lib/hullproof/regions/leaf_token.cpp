#include "hullproof/regions/leaf_token.hpp"

#include <algorithm>

#include "hullproof/exact/arithmetic.hpp"

namespace hullproof {
namespace {

/// The checker's lower bound of a leaf's form is `total` less the root of `ball`.
class LeafBound {
 public:
  /// It replaces changes that would depend on how much tighter the checker's bounds are.
  LeafBound(const FloatProblem& problem, const SafeBounds& bounds, std::size_t of_case,
            LeafChoices& choices)
      : problem_(problem), bounds_(bounds), choices_(choices) {
    for (std::size_t v = 0; v < problem.top(); ++v) forms_.emplace_back(problem[v].width);
    for (std::size_t i = 0; i < choices.weights.size(); ++i) {
      const Inequality& inequality = problem.cases[of_case][i];
      const Rational& share = choices.weights[i];
      for (const auto& [j, weight] : inequality.outputs) forms_.back()[j] += share * weight;
      for (const auto& [j, weight] : inequality.inputs) forms_[0][j] += share * weight;
      total += share * inequality.bias;
    }
    for (std::size_t v = problem.top() - 1; v > 0; --v)
      problem[v].is_rectifier() ? pull_rectifier(v) : pull_affine(v);
    if (problem.region.has_shape()) pull_shape();
    for (std::size_t j = 0; j < problem.inputs(); ++j)
      total += forms_[0][j] * (forms_[0][j] > 0 ? bounds.lower[j] : bounds.upper[j]);
  }

  Rational total = 0;
  Rational ball = 0;

 private:
  Rational changed(std::size_t node, std::size_t unit, const Rational& plain) const {
    const auto found = choices_.changes.find({node, unit});
    if (found == choices_.changes.end()) return plain;
    return found->second.amount + (found->second.replaces ? Rational(0) : plain);
  }

  void pull_rectifier(std::size_t v) {
    const std::size_t source = problem_[v].source;
    for (std::size_t i = 0; i < problem_[v].width; ++i) {
      const Rational& lower = bounds_.lower[problem_.offset(source) + i];
      const Rational& upper = bounds_.upper[problem_.offset(source) + i];
      const Rational& c = forms_[v][i];
      const Rational d = changed(v, i, upper > 0 ? c : Rational(0));
      // The checker may know that this value is 0 throughout, and would then take the slope 0.
      if (lower == 0 && upper > 0 && c != 0) choices_.changes[{v, i}] = {true, d};
      const Rational at_ends = std::min<Rational>((lower > 0 ? c - d : Rational(-d)) * lower,
                                                  (upper > 0 ? c - d : Rational(-d)) * upper);
      if (at_ends < 0 || lower >= 0 || upper <= 0) total += at_ends;
      forms_[source][i] += d;
    }
  }

  void pull_affine(std::size_t v) {
    const Node& node = problem_.graph[v];
    total += dot(forms_[v], node.bias);
    for (std::size_t i = 0; i < node.width && !bounds_.errors.empty(); ++i)
      total -= abs(forms_[v][i]) * bounds_.errors[problem_.offset(v) + i];
    const ScaledVector c = over_common_denominator(forms_[v]);
    for (const Operand& operand : node.operands) {
      const ScaledVector& weights = operand.map.weights();
      IntegerVector sums(operand.map.columns());
      for (std::size_t i = 0; i < node.width; ++i) {
        if (c.numerators[i] == 0) continue;
        operand.map.for_row(i, [&](std::size_t j, std::size_t place) {
          mpz_addmul(sums[j].get_mpz_t(), c.numerators[i].get_mpz_t(),
                     weights.numerators[place].get_mpz_t());
        });
      }
      for (std::size_t j = 0; j < sums.size(); ++j)
        forms_[operand.node][j] += fraction(sums[j], c.denominator * weights.denominator);
    }
  }

  void pull_shape() {
    const Region& region = problem_.region;
    Vector d;
    for (std::size_t j = 0; j < problem_.inputs(); ++j) {
      d.push_back(changed(0, j, forms_[0][j]));
      forms_[0][j] -= d[j];
      if (region.norm == Norm::max) total -= region.radius * abs(d[j]);
    }
    if (region.norm == Norm::euclidean) ball = region.radius * region.radius * dot(d, d);
    Vector levels;
    for (std::size_t row = 0; row < region.hull.value().size(); ++row)
      levels.push_back(dot(d, region.hull.value().point(row)));
    total += std::ranges::min(levels);
  }

  const FloatProblem& problem_;
  const SafeBounds& bounds_;
  LeafChoices& choices_;
  /// The coefficients, by node.
  std::vector<Vector> forms_;
};

}  // namespace

std::optional<ProofSteps> leaf_token(const FloatProblem& problem, const SafeBounds& bounds,
                                     std::size_t of_case, LeafChoices choices) {
  const LeafBound bound(problem, bounds, of_case, choices);
  const Rational lead = bound.total * bound.total - bound.ball;
  bool is_strict = false;
  for (std::size_t i = 0; i < choices.weights.size(); ++i)
    is_strict = is_strict || (choices.weights[i] > 0 && problem.cases[of_case][i].strict);
  if (bound.total < 0 || lead < 0 || (lead == 0 && !is_strict)) return std::nullopt;

  Vector numbers = choices.weights;
  for (const auto& change : choices.changes) numbers.push_back(change.second.amount);
  auto [whole, scale] = over_common_denominator(numbers);
  // The checker rounds the length up, which costs at most radius / 2^64. That does not grow with
  // the choices, whereas the bound, which is at least lead / (2 total), does.
  if (bound.ball > 0 && lead > 0) {
    const Rational lack = problem.region.radius * bound.total / (lead * scale);
    for (Integer& number : whole) number <<= std::max(binary_exponent(lack) - 61, 0L);
  }
  const std::span<const Integer> weights(whole.data(), choices.weights.size());
  std::vector<FormChange> changes;
  for (const auto& [place, change] : choices.changes) {
    changes.push_back({{std::uint32_t(place.first), std::uint32_t(place.second)},
                       whole[weights.size() + changes.size()],
                       change.replaces});
  }
  ProofSteps step;
  step.close_exactly(of_case, weights, {.changes = changes});
  return step;
}

}  // namespace hullproof
