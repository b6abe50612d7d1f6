#include "hullproof/model/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hullproof/run/input_error.hpp"

namespace hullproof {

bool Node::operator==(const Node& other) const {
  return kind == other.kind && width == other.width && source == other.source &&
         bias == other.bias && operands == other.operands;
}

Graph::Graph(std::size_t inputs) : nodes_{{Node::Kind::input, inputs}} {
  if (inputs == 0) throw InputError("a network has no inputs");
  nodes_[0].name = "input";
}

std::size_t Graph::add_affine(std::vector<Operand> operands, Vector bias,
                              std::optional<std::size_t> roundings, std::string name) {
  if (bias.empty()) throw InputError("a node has no values");
  for (const auto& [node, map] : operands) {
    if (node >= size()) throw InputError("a node reads one that does not come before it");
    if (map.columns() != nodes_[node].width || map.rows() != bias.size()) {
      throw InputError(fmt::format("a matrix of {} by {} does not take {} values to {}", map.rows(),
                                   map.columns(), nodes_[node].width, bias.size()));
    }
  }
  const std::size_t width = bias.size();
  nodes_.push_back({Node::Kind::affine, width, std::move(operands), std::move(bias), 0, roundings,
                    std::move(name)});
  return last();
}

std::size_t Graph::add_rectifier(std::size_t source, std::string name) {
  if (source >= size()) throw InputError("a node reads one that does not come before it");
  nodes_.push_back({.kind = Node::Kind::rectifier,
                    .width = nodes_[source].width,
                    .source = source,
                    .name = std::move(name)});
  return last();
}

bool Graph::describes_floats() const {
  return std::ranges::all_of(
      nodes_, [](const Node& node) { return node.kind != Node::Kind::affine || node.roundings; });
}

Graph graph_of(std::span<const Layer> layers, std::vector<std::size_t>* layer_ends) {
  Graph graph(layers.front().inputs);
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const Layer& layer = layers[k];
    const std::size_t n = layer.units.size();
    const std::string name = fmt::format("layer {}", k + 1);
    Vector bias;
    for (const Unit& unit : layer.units) bias.push_back(unit.bias);
    std::size_t t = graph.add_affine({{graph.last(), {layer.units, layer.inputs}}}, std::move(bias),
                                     plain_roundings, name);
    if (layer.activation == Activation::bidirectional) {
      std::vector<Unit> signs(2 * n);
      for (std::size_t u = 0; u < 2 * n; ++u) signs[u].terms.push_back({u % n, u < n ? 1 : -1});
      t = graph.add_affine({{t, {signs, n}}}, Vector(2 * n), 0, name);
    }
    if (layer.activation != Activation::linear) graph.add_rectifier(t, name);
    if (layer.activation == Activation::leaky) {
      graph.add_affine({{t, LinearMap::scaled_identity(n, layer.slope)},
                        {graph.last(), LinearMap::scaled_identity(n, 1 - layer.slope)}},
                       Vector(n), plain_roundings, name);
    }
    if (layer_ends != nullptr) layer_ends->push_back(graph.last());
  }
  return graph;
}

}  // namespace hullproof
