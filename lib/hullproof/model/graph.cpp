#include "hullproof/model/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// The operation of a node that the caller may change.
template <class Kind>
Kind* changeable(Node& node) {
  return const_cast<Kind*>(node.as<Kind>());
}

}  // namespace

std::span<const Operand> Node::operands() const {
  const auto* affine = as<Affine>();
  return affine != nullptr ? affine->operands : std::span<const Operand>();
}

std::vector<std::size_t> Node::sources() const {
  std::vector<std::size_t> nodes;
  match([](const Input&) {}, [&](const Nonlinear& own) { nodes.push_back(own.source); },
        [&](const Affine& own) {
          for (const Operand& operand : own.operands) nodes.push_back(operand.node);
        });
  return nodes;
}

Node Node::renumbered(std::span<const std::size_t> place) const {
  Node node = *this;
  if (auto* own = changeable<Nonlinear>(node)) own->source = place[own->source];
  if (auto* own = changeable<Affine>(node)) {
    for (Operand& operand : own->operands) operand.node = place[operand.node];
  }
  return node;
}

Graph::Graph(std::size_t inputs) : nodes_{{Input{}, "input", inputs}} {
  if (inputs == 0) throw InputError("a network has no inputs");
}

std::size_t Graph::add(Node node) {
  if (std::ranges::any_of(node.sources(), [&](std::size_t source) { return source >= size(); }))
    throw InputError("a node reads one that does not come before it");
  if (auto* own = changeable<Nonlinear>(node)) own->fit(nodes_[own->source].width);
  node.width = node.match([](const Input&) -> std::size_t { return 0; },
                          [](const Affine& own) { return own.bias.size(); },
                          [](const Nonlinear& own) { return own.windows.size(); });
  if (node.width == 0) throw InputError("a node has no values");
  for (const auto& [source, map] : node.operands()) {
    if (map.columns() == nodes_[source].width && map.rows() == node.width) continue;
    throw InputError(fmt::format("a matrix of {} by {} does not take {} values to {}", map.rows(),
                                 map.columns(), nodes_[source].width, node.width));
  }
  if (nodes_.size() == nodes_.capacity()) {
    // A vector that grew by itself would copy the nodes, since GMP's moves may throw.
    std::vector<Node> roomier;
    roomier.reserve(2 * nodes_.size());
    std::ranges::move(nodes_, std::back_inserter(roomier));
    nodes_ = std::move(roomier);
  }
  nodes_.push_back(std::move(node));
  return last();
}

std::size_t Graph::add_affine(std::vector<Operand> operands, Vector bias,
                              std::optional<std::size_t> roundings, std::string name) {
  return add({Affine{std::move(operands), std::move(bias), roundings}, std::move(name)});
}

std::size_t Graph::add_rectifier(std::size_t source, std::string name) {
  return add({Rectifier(source), std::move(name)});
}

Graph Graph::up_to(std::size_t node) const {
  Graph first(inputs());
  for (std::size_t v = 1; v <= node; ++v) first.add(nodes_.at(v));
  return first;
}

bool Graph::has_doubts() const {
  return std::ranges::any_of(nodes_, [](const Node& node) {
    const auto* affine = node.as<Affine>();
    return affine != nullptr && affine->doubt != 0;
  });
}

bool Graph::is_enclosed(std::size_t node) const {
  return std::ranges::any_of(std::span(nodes_).first(node + 1), &Node::as<EnclosedOperation>);
}

bool Graph::describes_floats() const {
  return std::ranges::all_of(nodes_, [](const Node& node) {
    const auto* affine = node.as<Affine>();
    return affine == nullptr || affine->roundings;
  });
}

std::size_t Graph::products(std::size_t node) const {
  std::size_t count = 0;
  for (const Node& own : std::span(nodes_).first(node + 1)) {
    for (const Operand& operand : own.operands()) count += operand.map.products();
  }
  return count;
}

Graph followed_by(Graph first, const Graph& second) {
  std::vector<std::size_t> place(second.size());
  std::iota(place.begin(), place.end(), first.last());
  for (const Node& node : std::span(second.nodes()).subspan(1)) first.add(node.renumbered(place));
  return first;
}

}  // namespace hullproof
