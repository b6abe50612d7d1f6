#include "hullproof/model/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hullproof/run/input_error.hpp"

namespace hullproof {

bool Node::operator==(const Node& other) const {
  return kind == other.kind && width == other.width && source == other.source &&
         bias == other.bias && operands == other.operands && doubt == other.doubt;
}

Graph::Graph(std::size_t inputs) : nodes_{{Node::Kind::input, inputs}} {
  if (inputs == 0) throw InputError("a network has no inputs");
  nodes_[0].name = "input";
}

std::size_t Graph::add(Node node) {
  const auto width_of = [&](std::size_t source) {
    if (source >= size()) throw InputError("a node reads one that does not come before it");
    return nodes_[source].width;
  };
  node.width = node.kind == Node::Kind::rectifier ? width_of(node.source) : node.bias.size();
  if (node.width == 0) throw InputError("a node has no values");
  for (const auto& [source, map] : node.operands) {
    if (map.columns() == width_of(source) && map.rows() == node.width) continue;
    throw InputError(fmt::format("a matrix of {} by {} does not take {} values to {}", map.rows(),
                                 map.columns(), width_of(source), node.width));
  }
  nodes_.push_back(std::move(node));
  return last();
}

std::size_t Graph::add_affine(std::vector<Operand> operands, Vector bias,
                              std::optional<std::size_t> roundings, std::string name) {
  return add({.kind = Node::Kind::affine,
              .operands = std::move(operands),
              .bias = std::move(bias),
              .roundings = roundings,
              .name = std::move(name)});
}

std::size_t Graph::add_rectifier(std::size_t source, std::string name) {
  return add({.kind = Node::Kind::rectifier, .source = source, .name = std::move(name)});
}

bool Graph::has_doubts() const {
  return std::ranges::any_of(nodes_, [](const Node& node) { return node.doubt != 0; });
}

bool Graph::describes_floats() const {
  return std::ranges::all_of(
      nodes_, [](const Node& node) { return node.kind != Node::Kind::affine || node.roundings; });
}

Graph followed_by(Graph first, const Graph& second) {
  const std::size_t shift = first.last();
  for (Node node : std::span(second.nodes()).subspan(1)) {
    if (node.kind == Node::Kind::rectifier) node.source += shift;
    for (Operand& operand : node.operands) operand.node += shift;
    first.add(std::move(node));
  }
  return first;
}

Graph graph_of(std::span<const Layer> layers, std::vector<std::size_t>* layer_ends) {
  Graph graph(layers.front().inputs);
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const Layer& layer = layers[k];
    const std::size_t n = layer.units.size();
    const std::string name = fmt::format("layer {}", k + 1);
    Vector bias;
    for (const Unit& unit : layer.units) bias.push_back(unit.bias);
    std::size_t t = graph.add({.kind = Node::Kind::affine,
                               .operands = {{graph.last(), {layer.units, layer.inputs}}},
                               .bias = std::move(bias),
                               .roundings = plain_roundings,
                               .name = name,
                               .doubt = layer.doubt});
    if (layer.activation == Activation::bidirectional) {
      std::vector<Unit> signs(2 * n);
      for (std::size_t u = 0; u < 2 * n; ++u) signs[u].terms.push_back({u % n, u < n ? 1 : -1});
      t = graph.add_affine({{t, {signs, n}}}, Vector(2 * n), 0, name);
    }
    if (layer.activation != Activation::linear) graph.add_rectifier(t, name);
    if (layer.activation == Activation::leaky) {
      graph.add({.kind = Node::Kind::affine,
                 .operands = {{t, LinearMap::scaled_identity(n, layer.slope)},
                              {graph.last(), LinearMap::scaled_identity(n, 1 - layer.slope)}},
                 .bias = Vector(n),
                 .roundings = plain_roundings,
                 .name = name,
                 .formula = Node::Formula::rounded_once});
    }
    if (layer_ends != nullptr) layer_ends->push_back(graph.last());
  }
  return graph;
}

}  // namespace hullproof
