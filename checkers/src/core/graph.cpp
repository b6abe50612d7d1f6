#include "graph.hpp"

#include <nlohmann/json.hpp>

#include "resources.hpp"

namespace hullproof_check {
namespace {

Node read_node(const Graph& graph, const Json& value) {
  if (value.contains("rectifies")) {
    const std::size_t source = Object(value, {"rectifies"}).count("rectifies", 0, graph.size() - 1);
    return {graph[source].width, source};
  }
  const Object fields(value, {"width", "operands", "bias", "roundings"});
  Node node{fields.count("width", 1, max_width)};
  node.bias = fields.row("bias", node.width);
  if (fields.has("roundings")) node.roundings = fields.count("roundings", 0, max_width);
  for (const Object& operand : fields.objects("operands", {"node", "weights", "convolution"})) {
    const std::size_t source = operand.count("node", 0, graph.size() - 1);
    auto map = std::make_shared<const LinearMap>(operand, graph[source].width);
    require(map->rows() == node.width, "an operand gives ", map->rows(), " values, not ",
            node.width);
    node.operands.push_back({source, std::move(map)});
  }
  return node;
}

}  // namespace

Graph read_graph(const Json& value) {
  const Object fields(value, {"inputs", "nodes"});
  Graph graph = {{fields.count("inputs", 1, max_width)}};
  require(fields.at("nodes").is_array() && !fields.at("nodes").empty(), "there are no nodes");
  double values = 0;
  for (const Json& node : fields.at("nodes")) {
    graph.push_back(within(words("node ", graph.size()), [&] { return read_node(graph, node); }));
    require_room(values += graph.back().width, 64);
  }
  return graph;
}

Operand operand_of(std::size_t node, Matrix weights) {
  return {node, std::make_shared<const LinearMap>(std::move(weights))};
}

Matrix zero_row(std::size_t length) { return {std::vector<Entries>(1), length, 1}; }

}  // namespace hullproof_check
