#include "hullproof/floats/float_run.hpp"

#include <algorithm>

namespace hullproof {

std::optional<Vector> run_in_order(const Graph& graph, const Vector& input, Precision precision) {
  bool overflows = false;
  const auto nearest = [&](const Rational& x) -> Rational {
    const std::optional<double> value = rounded(x, precision);
    overflows = overflows || !value;
    return value.value_or(0);
  };
  std::vector<Vector> values;
  bool is_known = true;
  const auto of_input = [&](const Input&) {
    Vector rounded_input(input.size());
    std::ranges::transform(input, rounded_input.begin(), nearest);
    return rounded_input;
  };
  const auto of_sum = [&](const Affine& node) {
    is_known = node.formula != Affine::Formula::unknown && node.doubt == 0;
    const auto last = [&](const Rational& x) { return node.roundings == 0U ? x : nearest(x); };
    const auto step = [&](const Rational& x) {
      return node.formula == Affine::Formula::rounded_once ? x : last(x);
    };
    Vector sums(node.bias.size());
    for (std::size_t i = 0; i < sums.size() && is_known; ++i) {
      for (const Operand& operand : node.operands) {
        for (const Term& term : operand.map.unit(i).terms) {
          const Rational& x = values[operand.node][term.input];
          if (x != 0) sums[i] = step(sums[i] + step(step(term.weight) * x));
        }
      }
      sums[i] = last(sums[i] + step(node.bias[i]));
    }
    return sums;
  };
  const auto of_source = [&](const Maximum& node) {
    return node.values(Coordinates(std::vector<Vector>{values[node.source]})).point(0);
  };
  const auto of_unknown = [&](const EnclosedOperation&) {
    is_known = false;
    return Vector();
  };
  for (const Node& node : graph.nodes()) {
    values.push_back(node.match(of_input, of_sum, of_source, of_unknown));
    if (!is_known) return std::nullopt;
  }
  return overflows ? std::nullopt : std::optional(std::move(values.back()));
}

}  // namespace hullproof
