#include "hullproof/model/folding.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "hullproof/model/drift.hpp"
#include "hullproof/model/map_algebra.hpp"

namespace hullproof {
namespace {

/// Merging::always makes no larger matrix.
constexpr std::size_t max_merged_products = 100'000'000;

template <class Visit>
void for_sources(const Node& node, const Visit& visit) {
  if (node.kind == Node::Kind::rectifier) visit(node.source);
  for (const Operand& operand : node.operands) visit(operand.node);
}

/// The nodes on which `output` depends, numbered anew.
SteppedGraph gathered(std::vector<Node> nodes, const std::vector<NonlinearStep>& steps,
                      std::size_t output) {
  std::vector<bool> read(nodes.size());
  read[output] = true;
  for (std::size_t v = output; v > 0; --v) {
    if (read[v]) for_sources(nodes[v], [&](std::size_t u) { read[u] = true; });
  }
  SteppedGraph result{Graph(nodes[0].width), {}};
  std::vector<std::size_t> place(nodes.size());
  for (std::size_t v = 1; v <= output; ++v) {
    Node& node = nodes[v];
    if (!read[v]) continue;
    for (Operand& operand : node.operands) operand.node = place[operand.node];
    node.source = place[node.source];
    place[v] = result.graph.add(std::move(node));
  }
  for (const auto& [name, source, end, slope, first] : steps) {
    if (read[end]) result.steps.push_back({name, place[source], place[end], slope, place[first]});
  }
  return result;
}

void add_operand(std::vector<Operand>& operands, Operand operand) {
  for (Operand& other : operands) {
    if (other.node != operand.node || other.map.convolution() || operand.map.convolution())
      continue;
    other.map = sum_of(other.map, operand.map);
    return;
  }
  operands.push_back(std::move(operand));
}

/// Adds map · inner to `node`, unless that takes more than `products`.
bool merge_into(Node& node, const LinearMap& map, const Node& inner, std::size_t products) {
  std::vector<Operand> merged;
  for (const Operand& operand : inner.operands) {
    std::optional<LinearMap> product = product_of(map, operand.map, products);
    if (!product) return false;
    products -= std::min(products, product->products());
    merged.push_back({operand.node, std::move(*product)});
  }
  for (Operand& operand : merged) add_operand(node.operands, std::move(operand));
  add_image(map, inner.bias, node.bias);
  node.doubt = merged_doubt(node.doubt, map, inner);
  return true;
}

}  // namespace

std::vector<bool> nodes_of_steps(const SteppedGraph& stepped) {
  std::vector<bool> inside(stepped.graph.size());
  for (const NonlinearStep& step : stepped.steps) {
    std::fill(inside.begin() + step.first, inside.begin() + step.output + 1, true);
  }
  return inside;
}

SteppedGraph without_unread_nodes(const SteppedGraph& stepped, std::size_t output) {
  return gathered(stepped.graph.nodes(), stepped.steps, output);
}

SteppedGraph folded(const SteppedGraph& stepped, Merging merging) {
  std::vector<Node> nodes = stepped.graph.nodes();
  const std::vector<bool> fixed = nodes_of_steps(stepped);
  std::vector<std::size_t> readers(nodes.size());
  for (const Node& node : nodes) for_sources(node, [&](std::size_t u) { ++readers[u]; });
  for (std::size_t v = 1; v < nodes.size(); ++v) {
    Node& node = nodes[v];
    node.roundings.reset();
    node.formula = Node::Formula::in_order;
    if (fixed[v]) continue;
    for (const auto& [u, stored] : std::exchange(node.operands, {})) {
      const LinearMap map = as_matrix_if_small(stored);
      const Node& inner = nodes[u];
      std::size_t products = merging == Merging::always ? max_merged_products : map.products();
      // The products of a node that has no other reader are saved.
      for (const Operand& operand : inner.operands)
        products += readers[u] == 1 ? operand.map.products() : 0;
      if (inner.kind != Node::Kind::affine || fixed[u] || !merge_into(node, map, inner, products)) {
        add_operand(node.operands, {u, map});
      } else if (--readers[u] == 0) {
        nodes[u] = {};
      }
    }
  }
  return gathered(std::move(nodes), stepped.steps, stepped.graph.last());
}

std::vector<std::size_t> depths_of(const SteppedGraph& stepped) {
  std::vector<std::size_t> depths(stepped.graph.size());
  for (const NonlinearStep& step : stepped.steps) depths[step.output] = 1;
  for (std::size_t v = 1; v < depths.size(); ++v) {
    std::size_t deepest = 0;
    for_sources(stepped.graph[v], [&](std::size_t u) { deepest = std::max(deepest, depths[u]); });
    depths[v] += deepest;
  }
  return depths;
}

bool is_layered(const SteppedGraph& stepped) {
  const std::vector<std::size_t> depths = depths_of(stepped);
  std::map<std::size_t, Rational> slopes;
  for (const NonlinearStep& step : stepped.steps) {
    if (!step.slope ||
        slopes.emplace(depths[step.source], *step.slope).first->second != *step.slope) {
      return false;
    }
  }
  for (const Node& node : stepped.graph.nodes()) {
    for (const auto& [u, map] : node.operands) {
      if (depths[u] != depths[node.operands[0].node]) return false;
      if (map.convolution() && map.convolution()->output_area() > 1) return false;
    }
  }
  return true;
}

std::optional<Network> chain_of(const SteppedGraph& stepped) {
  const Graph& graph = stepped.graph;
  const std::vector<std::size_t> depths = depths_of(stepped);
  // Where the values of the input and of each step lie among the outputs of their layer.
  std::map<std::size_t, std::size_t> offsets = {{0, 0}};
  Network network{std::vector<Layer>(depths.back() + 1, {0, {}, Activation::linear})};
  const auto add_units = [&](std::size_t v) {
    Node node = graph[v];
    if (offsets.contains(v)) {
      node.operands = {{v, LinearMap::scaled_identity(node.width, 1)}};
      node.bias = Vector(node.width);
      node.doubt = 0;
    }
    for (const Operand& operand : node.operands) {
      if (!offsets.contains(operand.node)) return false;
    }
    std::ranges::sort(node.operands, {}, &Operand::node);
    Layer& layer = network.layers[depths[v]];
    layer.doubt = std::max(layer.doubt, node.doubt);
    std::vector<Unit>& units = layer.units;
    units.reserve(units.size() + node.width);
    for (std::size_t i = 0; i < node.width; ++i) {
      Unit& unit = units.emplace_back(Unit{{}, node.bias[i]});
      for (const auto& [u, map] : node.operands) {
        std::vector<Term> terms = map.unit(i).terms;
        for (Term& term : terms) term.input += offsets[u];
        if (unit.terms.empty()) unit.terms.swap(terms);
        unit.terms.insert(unit.terms.end(), terms.begin(), terms.end());
      }
    }
    return true;
  };
  for (const NonlinearStep& step : stepped.steps) {
    Layer& layer = network.layers[depths[step.source]];
    layer.slope = step.slope.value_or(0);
    layer.activation = layer.slope == 0 ? Activation::relu : Activation::leaky;
    offsets[step.output] = layer.units.size();
    if (!add_units(step.source)) return std::nullopt;
  }
  if (!add_units(graph.last())) return std::nullopt;
  for (std::size_t k = 0; k < network.layers.size(); ++k) {
    network.layers[k].inputs = k == 0 ? graph.inputs() : network.layers[k - 1].units.size();
  }
  return network;
}

}  // namespace hullproof
