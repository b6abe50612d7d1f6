#include "pruning.hpp"

#include "stage.hpp"

namespace hullproof_check {
namespace {

/// For each node up to `last`: the units on which those of `last` depend, all of them by default.
std::vector<Indices> needed_units(const Graph& graph, std::size_t last,
                                  const Indices* units = nullptr) {
  std::vector<const Node*> nodes;
  for (std::size_t v = 0; v <= last; ++v) nodes.push_back(&graph[v]);
  Needs needs(nodes, 0, units);
  // No node may be left without a unit.
  for (std::size_t v = 0; v < last; ++v) needs.add(v, first_indices(1));
  return needs.closure();
}

std::optional<Graph> pruned_to(const Graph& graph, std::vector<Indices> kept) {
  Graph pruned;
  for (std::size_t v = 0; v < graph.size(); ++v) {
    std::optional<Node> node = graph[v].visit(
        [&](const auto& op) -> std::optional<Node> { return op.pruned(kept[v], kept); });
    if (!node) return std::nullopt;
    pruned.push_back(std::move(*node));
  }
  return pruned;
}

}  // namespace

Graph without_unread_units(const Graph& graph) {
  return pruned_to(graph, needed_units(graph, graph.size() - 1)).value_or(graph);
}

bool ends_in_hidden_layer(const Graph& graph) {
  const std::size_t n = graph.size();
  if (n < 4) return false;
  const auto* rectifier = graph[n - 2].as<Rectifier>();
  const auto* output = graph[n - 1].as<Affine>();
  return graph[n - 3].as<Affine>() != nullptr && rectifier != nullptr &&
         rectifier->source == n - 3 && output != nullptr &&
         output->sources() == Indices{static_cast<std::uint32_t>(n - 2)};
}

std::optional<Graph> with_live_units(const Graph& graph, const Indices& live) {
  std::vector<Indices> kept = needed_units(graph, graph.size() - 3, &live);
  kept.push_back(live);
  kept.push_back(first_indices(graph.back().width));
  std::size_t before = 0;
  std::size_t after = 0;
  for (std::size_t v = 1; v + 1 < graph.size(); ++v) {
    before += graph[v].width;
    after += kept[v].size();
  }
  return 2 * after <= before ? pruned_to(graph, std::move(kept)) : std::nullopt;
}

}  // namespace hullproof_check
