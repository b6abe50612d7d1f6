#include "pruning.hpp"

#include "stage.hpp"

namespace hullproof_check {

Graph without_unread_units(const Graph& graph) {
  std::vector<const Node*> nodes;
  for (const Node& node : graph) nodes.push_back(&node);
  Needs needs(nodes, 0);
  // No node may be left without a unit.
  for (std::size_t v = 0; v < graph.size(); ++v) needs.add(v, first_indices(1));
  std::vector<Indices> kept = needs.closure();
  Graph pruned;
  for (std::size_t v = 0; v < graph.size(); ++v) {
    std::optional<Node> node = graph[v].visit(
        [&](const auto& op) -> std::optional<Node> { return op.pruned(kept[v], kept); });
    if (!node) return graph;
    pruned.push_back(std::move(*node));
  }
  return pruned;
}

}  // namespace hullproof_check
