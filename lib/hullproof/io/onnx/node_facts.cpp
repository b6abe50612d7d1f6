#include "hullproof/io/onnx/node_facts.hpp"

#include <algorithm>

#include "hullproof/model/operations/curve_table.hpp"

namespace hullproof::tracing {
namespace {

/// The most nodes that one question visits.
constexpr int most_visits = 32;

/// Unless the node is irrational, or the visits are spent.
const Affine* exact_sum(const Node& node, int& visits) {
  const auto* sum = node.as<Affine>();
  return --visits > 0 && sum != nullptr && sum->doubt == 0 ? sum : nullptr;
}

/// The c for which the map is c times the identity. A map of zeros may have any shape.
std::optional<Rational> uniform_factor(const LinearMap& map) {
  const Weights& weights = map.weights();
  if (map.convolution() || map.longest_row() > 1) return std::nullopt;
  if (weights.nonzeros() == 0) return 0;
  bool same = map.rows() == map.columns() && weights.size() == map.rows();
  const Integer first = weights.numerator(0);
  for (std::size_t i = 0; same && i < map.rows(); ++i)
    map.for_row(
        i, [&](std::size_t j, std::size_t k) { same = j == i && weights.numerator(k) == first; });
  return same ? std::optional(weights[0]) : std::nullopt;
}

Line line_within(const Graph& graph, std::size_t node, int& visits) {
  const Affine* sum = exact_sum(graph[node], visits);
  if (sum == nullptr || std::ranges::count(sum->bias, sum->bias[0]) < std::ssize(sum->bias))
    return {node};
  Line line{std::nullopt, 0, sum->bias[0]};
  for (const auto& [source, map] : sum->operands) {
    const std::optional<Rational> factor = uniform_factor(map);
    if (!factor) return {node};
    if (*factor == 0) continue;
    const Line inner = line_within(graph, source, visits);
    if (line.base && inner.base && line.base != inner.base) return {node};
    if (inner.base) line.base = inner.base;
    line.factor += *factor * inner.factor;
    line.offset += *factor * inner.offset;
  }
  return line;
}

bool is_never_negative_within(const Graph& graph, std::size_t node, int& visits) {
  if (const auto* curve = graph[node].as<Curve>())
    return definition_of(curve->kind).is_never_negative;
  if (graph[node].as<Rectifier>() != nullptr) return true;
  const Affine* sum = exact_sum(graph[node], visits);
  if (sum == nullptr || std::ranges::min(sum->bias) < 0) return false;
  return std::ranges::all_of(sum->operands, [&](const Operand& operand) {
    const Weights& weights = operand.map.weights();
    for (std::size_t k = 0; k < weights.size(); ++k) {
      if (weights.numerator(k) < 0) return false;
    }
    return is_never_negative_within(graph, operand.node, visits);
  });
}

Rational common_measure(const Rational& left, const Rational& right) {
  return fraction(gcd(left.get_num(), right.get_num()), lcm(left.get_den(), right.get_den()));
}

/// A number of which all values are whole multiples.
std::optional<Rational> measure_within(const Graph& graph, std::size_t node, int& visits) {
  if (graph[node].as<Staircase>() != nullptr) return 1;
  if (const auto* choice = graph[node].as<Maximum>())
    return --visits > 0 ? measure_within(graph, choice->source, visits) : std::nullopt;
  const Affine* sum = exact_sum(graph[node], visits);
  if (sum == nullptr) return std::nullopt;
  Rational measure = 0;
  for (const auto& [source, map] : sum->operands) {
    const std::optional<Rational> inner = measure_within(graph, source, visits);
    if (!inner) return std::nullopt;
    Integer divisor = 0;
    for (std::size_t k = 0; k < map.weights().size() && divisor != 1; ++k)
      divisor = gcd(divisor, map.weights().numerator(k));
    measure = common_measure(measure, *inner * fraction(divisor, map.weights().denominator()));
  }
  for (const Rational& bias : sum->bias) measure = common_measure(measure, bias);
  return measure;
}

}  // namespace

Line line_of(const Graph& graph, std::size_t node) {
  int visits = most_visits;
  return line_within(graph, node, visits);
}

std::optional<Operand> reordering(const Node& node) {
  const auto* sum = node.as<Affine>();
  if (sum == nullptr || sum->operands.size() != 1 || sum->doubt != 0) return std::nullopt;
  const LinearMap& map = sum->operands[0].map;
  bool moves = !map.convolution() && map.rows() == map.columns() && map.longest_row() == 1 &&
               map.weights().size() == map.rows();
  for (std::size_t k = 0; moves && k < map.rows(); ++k)
    moves = map.weights()[k] == 1 && sum->bias[k] == 0;
  return moves ? std::optional(sum->operands[0]) : std::nullopt;
}

bool is_never_negative(const Graph& graph, std::size_t node) {
  int visits = most_visits;
  return is_never_negative_within(graph, node, visits);
}

std::size_t before_idle_rectifiers(const Graph& graph, std::size_t node) {
  std::size_t first = node;
  for (int visits = most_visits; visits > 0; --visits) {
    const auto* sum = graph[first].as<Affine>();
    const bool has_two = sum != nullptr && sum->operands.size() == 2;
    const std::size_t rectified = has_two ? sum->operands[1].node : first;
    const auto* rectifier = graph[rectified].as<Rectifier>();
    if (rectifier == nullptr) break;
    const std::size_t n = graph[first].width;
    // |t| = 2 · max(0, t) − t.
    if (has_two && *sum != Affine{{{rectifier->source, LinearMap::scaled_identity(n, -1)},
                                   {rectified, LinearMap::scaled_identity(n, 2)}},
                                  Vector(n)}) {
      break;
    }
    first = rectifier->source;
    if (is_never_negative(graph, first)) node = first;
  }
  return node;
}

bool is_always_whole(const Graph& graph, std::size_t node) {
  int visits = most_visits;
  const std::optional<Rational> measure = measure_within(graph, node, visits);
  return measure && measure->get_den() == 1;
}

}  // namespace hullproof::tracing
