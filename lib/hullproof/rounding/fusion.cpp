#include "hullproof/rounding/fusion.hpp"

#include <algorithm>
#include <utility>

#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

std::size_t terms_of(const Node& node) {
  std::size_t terms = 0;
  for (const Operand& operand : node.operands) terms += operand.map.longest_row();
  return terms;
}

bool is_elementwise(const Node& node) {
  return std::ranges::all_of(node.operands,
                             [](const Operand& operand) { return operand.map.longest_row() <= 1; });
}

bool adds_values(const Node& node) {
  return node.operands.size() > 1 ||
         std::ranges::any_of(node.bias, [](const Rational& bias) { return bias != 0; });
}

}  // namespace

Graph with_fusion(const SteppedGraph& stepped) {
  const Graph& program = stepped.graph;
  const std::vector<bool> activates = nodes_of_steps(stepped);
  // Within a run of affine nodes: the steps that round before and after each node, and the
  // additions of the sum that an elementwise node may be made a part of.
  std::vector<std::size_t> before(program.size());
  std::vector<std::size_t> after(program.size());
  std::vector<std::size_t> additions(program.size());
  const auto rounds = [&](std::size_t v) {
    return !activates[v] && program[v].roundings.value_or(0) > 0;
  };
  for (std::size_t v = 1; v < program.size(); ++v) {
    if (activates[v]) continue;
    for (const auto& [u, map] : program[v].operands) {
      before[v] = std::max(before[v], before[u] + (rounds(u) ? 1 : 0));
      if (!is_elementwise(program[v])) continue;
      additions[v] = std::max(additions[v], additions[u] + (rounds(u) ? terms_of(program[u]) : 0));
    }
  }
  for (std::size_t v = program.last(); v > 0; --v) {
    if (activates[v]) continue;
    for (const auto& [u, map] : program[v].operands) {
      after[u] = std::max(after[u], after[v] + (rounds(v) ? 1 : 0));
    }
  }
  Graph fused(program.inputs());
  for (std::size_t v = 1; v < program.size(); ++v) {
    Node node = program[v];
    if (node.roundings && rounds(v))
      *node.roundings += before[v] + after[v] + (adds_values(node) ? additions[v] : 0);
    fused.add(std::move(node));
  }
  return fused;
}

FloatProgram layered_program(const SteppedGraph& program) {
  const Graph& graph = program.graph;
  if (!graph.describes_floats()) throw InputError("the rounding of a computed weight has no bound");
  const std::vector<std::size_t> depths = depths_of(program);
  std::vector<LayerArithmetic> layers(depths.back() + 1);
  const std::vector<bool> activates = nodes_of_steps(program);
  SteppedGraph sizes{Graph(graph.inputs()), program.steps};
  for (std::size_t v = 1; v < graph.size(); ++v) {
    Node node = graph[v];
    if (node.kind == Node::Kind::rectifier) {
      sizes.graph.add_rectifier(node.source);
      continue;
    }
    Rational gain = 1;
    for (Rational& bias : node.bias) gain = std::max<Rational>(gain, bias = abs(bias));
    for (auto& [u, map] : node.operands) {
      ScaledVector weights = map.weights();
      Integer largest = 0;
      for (Integer& weight : weights.numerators) largest = std::max(largest, weight = abs(weight));
      gain += (largest / weights.denominator + 1) * map.longest_row();
      map = map.with_weights(std::move(weights));
    }
    if (!activates[v] && node.roundings > 0U) {
      LayerArithmetic& layer = layers[depths[v]];
      // The first sum is over the layer's own inputs, which a LayerArithmetic leaves out.
      const std::size_t terms = terms_of(node);
      layer.roundings += node.roundings.value_or(0) + (terms > 1 && layer.sums++ > 0 ? terms : 1);
      layer.gain *= gain;
    }
    sizes.graph.add_affine(std::move(node.operands), std::move(node.bias));
  }
  const auto chain = [](const SteppedGraph& steps) {
    std::optional<Network> network = chain_of(folded(steps, Merging::always));
    if (!network) throw InputError("the steps are past the limit on their size");
    return std::move(*network);
  };
  Network magnitudes = chain(sizes);
  for (std::size_t k = 0; k < layers.size(); ++k) {
    layers[k].sizes = std::move(magnitudes.layers[k].units);
  }
  return {chain(program), std::move(layers)};
}

}  // namespace hullproof
