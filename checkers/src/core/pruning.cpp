#include "pruning.hpp"

#include <set>

#include "resources.hpp"

namespace hullproof_check {

Graph without_unread_units(const Graph& graph) {
  // Each node keeps a unit, and the input and the output keep all.
  std::vector<std::set<std::uint32_t>> read(graph.size(), {0});
  for (const std::size_t v : {std::size_t{0}, graph.size() - 1}) {
    for (const std::uint32_t unit : first_indices(graph[v].width)) read[v].insert(unit);
  }
  for (std::size_t v = graph.size() - 1; v > 0; --v) {
    spend(256.0 * read[v].size());
    if (graph[v].rectifies) read[*graph[v].rectifies].insert(read[v].begin(), read[v].end());
    for (const auto& [source, map] : graph[v].operands) {
      if (map->convolution()) return graph;
      for (const std::uint32_t unit : read[v]) {
        spend(256.0 * map->stored(unit));
        for (const auto& entry : map->entries(unit)) read[source].insert(entry.first);
      }
    }
  }
  Graph pruned = graph;
  std::vector<Indices> kept;
  for (std::size_t v = 0; v < graph.size(); ++v) {
    Node& node = pruned[v];
    kept.push_back(node.rectifies ? kept[*node.rectifies]
                                  : Indices(read[v].begin(), read[v].end()));
    node.width = kept[v].size();
    if (v == 0 || node.rectifies) continue;
    node.bias = node.bias.transposed().select(kept[v]).transposed();
    for (Operand& operand : node.operands) {
      const Matrix rows = operand.map->weights().select(kept[v]);
      operand = operand_of(operand.node, rows.transposed().select(kept[operand.node]).transposed());
    }
  }
  return pruned;
}

}  // namespace hullproof_check
