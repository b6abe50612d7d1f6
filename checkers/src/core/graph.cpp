#include "graph.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// Tries the operations from the k-th on.
template <std::size_t k = 0>
Node read_node(const Graph& graph, const Json& value, std::size_t version) {
  if constexpr (k == std::variant_size_v<Operation>) {
    reject("it has the key of no operation");
  } else {
    using Op = std::variant_alternative_t<k, Operation>;
    if constexpr (requires { Op::since_version; }) {
      if (value.contains(Op::key)) {
        require(Op::since_version <= version, Op::key, " is of a later version");
        return Op::read(graph, value, version);
      }
    }
    return read_node<k + 1>(graph, value, version);
  }
}

}  // namespace

Graph read_graph(const Json& value, std::size_t version) {
  const Object fields(value, {"inputs", "nodes"});
  Graph graph = {Input{fields.count("inputs", 1, max_width)}};
  require(fields.at("nodes").is_array() && !fields.at("nodes").empty(), "there are no nodes");
  double values = 0;
  for (const Json& node : fields.at("nodes")) {
    graph.push_back(
        within(words("node ", graph.size()), [&] { return read_node(graph, node, version); }));
    require_room(values += graph.back().width, 64);
  }
  return graph;
}

bool Stretch::is_enclosed() const {
  return std::any_of(graph.begin(), graph.begin() + to + 1,
                     [](const Node& node) { return node.encloses.has_value(); });
}

bool has_doubts(const Graph& graph) {
  return std::ranges::any_of(
      graph, [](const Node& node) { return node.as<Affine>() && node.as<Affine>()->doubt != 0; });
}

}  // namespace hullproof_check
