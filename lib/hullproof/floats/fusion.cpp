#include "hullproof/floats/fusion.hpp"

#include <algorithm>
#include <utility>

namespace hullproof {
namespace {

std::size_t terms_of(const Node& node) {
  std::size_t terms = 0;
  for (const Operand& operand : node.operands()) terms += operand.map.longest_row();
  return terms;
}

bool is_elementwise(const Node& node) {
  return std::ranges::all_of(node.operands(),
                             [](const Operand& operand) { return operand.map.longest_row() <= 1; });
}

bool adds_values(const Affine& node) {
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
    const auto* sum = program[v].as<Affine>();
    return !activates[v] && sum != nullptr && sum->roundings > 0U;
  };
  for (std::size_t v = 1; v < program.size(); ++v) {
    if (activates[v]) continue;
    for (const auto& [u, map] : program[v].operands()) {
      before[v] = std::max(before[v], before[u] + (rounds(u) ? 1 : 0));
      if (!is_elementwise(program[v])) continue;
      additions[v] = std::max(additions[v], additions[u] + (rounds(u) ? terms_of(program[u]) : 0));
    }
  }
  for (std::size_t v = program.last(); v > 0; --v) {
    if (activates[v]) continue;
    for (const auto& [u, map] : program[v].operands()) {
      after[u] = std::max(after[u], after[v] + (rounds(v) ? 1 : 0));
    }
  }
  Graph fused(program.inputs());
  for (std::size_t v = 1; v < program.size(); ++v) {
    Node node = program[v];
    if (auto* sum = std::get_if<Affine>(&node.operation); sum != nullptr && rounds(v))
      sum->roundings.value() += before[v] + after[v] + (adds_values(*sum) ? additions[v] : 0);
    fused.add(std::move(node));
  }
  return fused;
}

}  // namespace hullproof
