#include "graph.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "resources.hpp"

namespace hullproof_check {
namespace {

Node read_node(const Graph& graph, const Json& value, std::size_t version) {
  if (value.contains("rectifies")) {
    const std::size_t source = Object(value, {"rectifies"}).count("rectifies", 0, graph.size() - 1);
    return {graph[source].width, source};
  }
  const Object fields(value, {"width", "operands", "bias", "roundings", "rounds", "doubt"});
  Node node{fields.count("width", 1, max_width)};
  node.bias = fields.row("bias", node.width);
  if (fields.has("roundings")) node.roundings = fields.count("roundings", 0, max_width);
  node.rounds_once = fields.has("rounds");
  require(
      !node.rounds_once || (version >= 3 && fields.text("rounds") == "once" && node.roundings > 0U),
      "rounds must be once, in a node of version 3 that has roundings");
  node.doubt = read_doubt(fields, version);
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

Graph read_graph(const Json& value, std::size_t version) {
  const Object fields(value, {"inputs", "nodes"});
  Graph graph = {{fields.count("inputs", 1, max_width)}};
  require(fields.at("nodes").is_array() && !fields.at("nodes").empty(), "there are no nodes");
  double values = 0;
  for (const Json& node : fields.at("nodes")) {
    graph.push_back(
        within(words("node ", graph.size()), [&] { return read_node(graph, node, version); }));
    require_room(values += graph.back().width, 64);
  }
  return graph;
}

Rational read_doubt(const Object& fields, std::size_t version) {
  if (!fields.has("doubt")) return 0;
  require(version >= 3, "a doubt is of a later version");
  Rational doubt = fields.number("doubt");
  require_that(doubt, Is::above, 0, "doubt");
  return doubt;
}

bool has_doubts(const Graph& graph) {
  return std::ranges::any_of(graph, [](const Node& node) { return node.doubt != 0; });
}

Operand operand_of(std::size_t node, Matrix weights) {
  return {node, std::make_shared<const LinearMap>(std::move(weights))};
}

Matrix zero_row(std::size_t length) { return {std::vector<Entries>(1), length, 1}; }

}  // namespace hullproof_check
