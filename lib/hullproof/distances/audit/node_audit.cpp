// Each operand gets a bound on its norm. From the input on, a node then stretches distances by at
// most the sum of its operands' norms times the stretches of the nodes that they read.
#include "hullproof/distances/audit/node_audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// The checker's steps for one convolution: an equal share of half its limit on work, which grows
/// with the certificate's bytes (docs/certificate.md).
double steps_for_a_kernel(const Graph& graph) {
  double bytes = 0;
  std::size_t kernels = 0;
  for (const Node& node : graph.nodes()) {
    for (const Operand& operand : node.operands()) {
      const std::optional<Convolution>& shape = operand.map.convolution();
      if (shape && shape->taps() > 1) ++kernels;
      const Weights& weights = operand.map.weights();
      for (std::size_t k = 0; k < weights.size(); ++k)
        bytes += 0.3 * bit_length(weights.numerator(k));
    }
  }
  return (0x1p33 + 0x1p13 * bytes) / std::max<std::size_t>(kernels, 1);
}

/// Products of many bounds would grow long, so all but short fractions are rounded up.
Rational short_stretch(const Rational& value) {
  const bool is_short = bit_length(value.get_num()) + bit_length(value.get_den()) <= 40;
  return is_short ? value : decimal_towards(Towards::above, value, 10);
}

void add_stretch(const Graph& graph, std::size_t v, std::vector<NodeAudit>& nodes,
                 const Budget& budget) {
  const Node& node = graph[v];
  NodeAudit& own = nodes[v];
  for (const std::size_t source : node.sources()) {
    if (!own.unbounded_at) own.unbounded_at = nodes[source].unbounded_at;
  }
  if (own.unbounded_at) return;
  if (const auto* operation = node.as<Nonlinear>()) {
    const std::optional<Rational> square = operation->squared_stretch();
    if (!square) own.unbounded_at = v;
    const Rational factor = root_towards(Towards::above, square.value_or(1), 10);
    own.stretch = nodes[operation->source].stretch;
    if (factor != 1) own.stretch = short_stretch(factor * own.stretch);
    return;
  }
  Rational sum = 0;
  for (std::size_t k = 0; k < own.norms.size(); ++k)
    sum += own.norms[k].bound * nodes[node.operands()[k].node].stretch;
  own.stretch = short_stretch(sum);
  if (budget.exhausted()) return;
  std::optional<RectifiedBlock> block = rectified_block(graph, v);
  if (!block) return;
  Rational squares = 0;
  for (const std::size_t base : block->bases) squares += nodes[base].stretch * nodes[base].stretch;
  const Rational stretch = short_stretch(root_towards(Towards::above, block->factor * squares, 10));
  if (stretch >= own.stretch) return;
  own.stretch = stretch;
  own.block = std::move(block);
}

/// Each row adds or subtracts at most two values.
bool only_moves(const LinearMap& map) {
  return !map.convolution() && map.longest_row() <= 2 && map.weights().denominator() == 1 &&
         map.weights().bits() <= 1;
}

}  // namespace

std::vector<NodeAudit> audit_nodes(const Graph& graph, const Budget& budget) {
  std::vector<NodeAudit> nodes(graph.size());
  std::vector<std::pair<std::size_t, std::size_t>> operands;
  for (std::size_t v = 1; v < graph.size(); ++v) {
    nodes[v].norms.resize(graph[v].operands().size());
    for (std::size_t k = 0; k < nodes[v].norms.size(); ++k) operands.emplace_back(v, k);
  }
  // Under a time limit this leaves some time for the searches that follow.
  const Budget for_norms = budget.share(0.7);
  const double steps = steps_for_a_kernel(graph);
  parallel_for(operands.size(), [&](std::size_t place) {
    const auto [v, k] = operands[place];
    budget.progress(fmt::format("bounding map {} of {}", place + 1, operands.size()));
    nodes[v].norms[k] = bound_norm(graph[v].operands()[k].map, steps, for_norms);
  });
  for (std::size_t v = 1; v < graph.size(); ++v) add_stretch(graph, v, nodes, budget);
  return nodes;
}

std::vector<std::pair<std::size_t, std::size_t>> weighted_operands(
    const Graph& graph, std::span<const NodeAudit> nodes) {
  std::vector<std::pair<std::size_t, std::size_t>> operands;
  for (std::size_t v = 1; v < nodes.size(); ++v) {
    for (std::size_t k = 0; k < nodes[v].norms.size() && !nodes[v].block; ++k) {
      if (!only_moves(graph[v].operands()[k].map)) operands.emplace_back(v, k);
    }
  }
  return operands;
}

}  // namespace hullproof
