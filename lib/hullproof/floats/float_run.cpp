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
  std::vector<Vector> values(1);
  for (const Rational& x : input) values[0].push_back(nearest(x));
  for (const Node& node : std::span(graph.nodes()).subspan(1)) {
    if (node.formula == Node::Formula::unknown || node.doubt != 0) return std::nullopt;
    const auto last = [&](const Rational& x) { return node.roundings == 0U ? x : nearest(x); };
    const auto step = [&](const Rational& x) {
      return node.formula == Node::Formula::rounded_once ? x : last(x);
    };
    Vector sums(node.width);
    for (std::size_t i = 0; i < node.width; ++i) {
      for (const Operand& operand : node.operands) {
        for (const Term& term : operand.map.unit(i).terms) {
          const Rational& x = values[operand.node][term.input];
          if (x != 0) sums[i] = step(sums[i] + step(step(term.weight) * x));
        }
      }
      sums[i] = node.kind == Node::Kind::rectifier ? std::max<Rational>(values[node.source][i], 0)
                                                   : last(sums[i] + step(node.bias[i]));
    }
    values.push_back(std::move(sums));
  }
  return overflows ? std::nullopt : std::optional(std::move(values.back()));
}

}  // namespace hullproof
