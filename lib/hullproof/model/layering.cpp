#include "hullproof/model/layering.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "hullproof/model/chain.hpp"
#include "hullproof/model/rewriting.hpp"

namespace hullproof {
namespace {

std::vector<std::size_t> depths_of(const SteppedGraph& stepped) {
  std::vector<std::size_t> depths(stepped.graph.size());
  for (const NonlinearStep& step : stepped.steps) depths[step.output] = 1;
  for (std::size_t v = 1; v < depths.size(); ++v) {
    std::size_t deepest = 0;
    for (const std::size_t u : stepped.graph[v].sources()) deepest = std::max(deepest, depths[u]);
    depths[v] += deepest;
  }
  return depths;
}

bool passes_through(const Affine& sum) {
  return sum == Affine{{{sum.operands[0].node, LinearMap::scaled_identity(sum.bias.size(), 1)}},
                       Vector(sum.bias.size())};
}

/// Whether the graph is that of its chain already. That spares making a fraction of each weight.
bool is_plain_chain(const Graph& graph) {
  const std::vector<ChainLayer> layers = chain_layers(graph);
  for (const ChainLayer& layer : layers) {
    const auto& sum = std::get<Affine>(graph[layer.sum].operation);
    const LinearMap& map = sum.operands[0].map;
    const bool may_be_halved = layer.activation == Activation::relu && map.rows() % 2 == 0 &&
                               map.unit(0) == scaled(map.unit(map.rows() / 2), -1);
    const bool is_spare = layer.activation == Activation::linear &&
                          (layer.end < graph.last() || (layers.size() > 1 && passes_through(sum)));
    if (may_be_halved || is_spare) return false;
  }
  return !layers.empty();
}

/// A layer for each depth, and a linear one unless it would only hand on its inputs.
std::optional<Network> network_by_depths(const SteppedGraph& stepped,
                                         const std::vector<std::size_t>& depths) {
  const Graph& graph = stepped.graph;
  // Where the values of the input and of each step lie among the outputs of their layer.
  std::map<std::size_t, std::size_t> offsets = {{0, 0}};
  Network network{std::vector<Layer>(depths.back() + 1, {0, {}, Activation::linear})};
  const auto add_units = [&](std::size_t v) {
    const std::size_t width = graph[v].width;
    Affine sum = offsets.contains(v)
                     ? Affine{{{v, LinearMap::scaled_identity(width, 1)}}, Vector(width)}
                     : std::get<Affine>(graph[v].operation);
    for (const Operand& operand : sum.operands) {
      if (!offsets.contains(operand.node)) return false;
    }
    std::ranges::sort(sum.operands, {}, &Operand::node);
    Layer& layer = network.layers[depths[v]];
    layer.doubt = std::max(layer.doubt, sum.doubt);
    for (std::size_t i = 0; i < width; ++i) {
      Unit& unit = layer.units.emplace_back(Unit{{}, sum.bias[i]});
      for (const auto& [u, map] : sum.operands) {
        for (Term& term : map.unit(i).terms)
          unit.terms.push_back({term.input + offsets[u], std::move(term.weight)});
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
  std::vector<Layer>& layers = network.layers;
  for (std::size_t k = 0; k < layers.size(); ++k)
    layers[k].inputs = k == 0 ? graph.inputs() : layers[k - 1].units.size();
  const Graph last = graph_of(std::span(layers).last(1));
  if (layers.size() > 1 && passes_through(std::get<Affine>(last[1].operation))) layers.pop_back();
  for (Layer& layer : layers) layer = bidirectional_if_halved(std::move(layer));
  return network;
}

}  // namespace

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
    for (const auto& [u, map] : node.operands()) {
      if (depths[u] != depths[node.operands()[0].node]) return false;
      if (map.convolution() && map.convolution()->output_area() > 1) return false;
    }
  }
  return true;
}

std::optional<LayeredGraph> regrouped(const SteppedGraph& stepped) {
  if (is_plain_chain(stepped.graph)) return std::nullopt;
  const std::vector<std::size_t> depths = depths_of(stepped);
  const std::optional<Network> network = network_by_depths(stepped, depths);
  if (!network) return std::nullopt;
  LayeredGraph result{graph_of(*network), {}};
  const std::vector<ChainLayer> layers = chain_layers(result.graph);
  // A layer may have several steps. All of them name it.
  for (const NonlinearStep& step : stepped.steps) {
    const std::size_t layer = depths[step.source];
    if (layer == result.layers.size()) {
      result.layers.push_back({step.name, layers[layer].end});
    } else {
      result.layers[layer].name += " and " + step.name;
    }
  }
  return result;
}

}  // namespace hullproof
