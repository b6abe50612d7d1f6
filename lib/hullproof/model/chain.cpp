#include "hullproof/model/chain.hpp"

#include <fmt/format.h>

#include <utility>

namespace hullproof {
namespace {

Affine both_signs(std::size_t t, std::size_t width) {
  SparseRows signs;
  for (std::size_t u = 0; u < 2 * width; ++u) {
    signs.add(u % width, u < width ? 1 : -1);
    signs.end_row();
  }
  return {{{t, {std::move(signs), width, 1}}}, Vector(2 * width), 0};
}

Affine leaky_mix(std::size_t t, std::size_t width, const Rational& slope) {
  return {{{t, LinearMap::scaled_identity(width, slope)},
           {t + 1, LinearMap::scaled_identity(width, 1 - slope)}},
          Vector(width),
          plain_roundings,
          Affine::Formula::rounded_once};
}

/// The layer whose weights are those of node t.
ChainLayer layer_from(const Graph& graph, std::size_t t) {
  const auto affine = [&](std::size_t v) {
    return v < graph.size() ? graph[v].as<Affine>() : nullptr;
  };
  const auto rectifies = [&](std::size_t v) {
    const Rectifier* own = v + 1 < graph.size() ? graph[v + 1].as<Rectifier>() : nullptr;
    return own != nullptr && own->source == v;
  };
  const std::size_t width = graph[t].width;
  if (const Affine* signs = affine(t + 1); signs != nullptr && signs->roundings == 0U &&
                                           rectifies(t + 1) && *signs == both_signs(t, width)) {
    return {t, t + 2, Activation::bidirectional};
  }
  if (!rectifies(t)) return {t, t};
  if (const Affine* mix = affine(t + 2); mix != nullptr && mix->operands.size() == 2) {
    const Weights& slopes = mix->operands[0].map.weights();
    const Rational slope = slopes.size() > 0 ? slopes[0] : 0;
    if (*mix == leaky_mix(t, width, slope)) return {t, t + 2, Activation::leaky, slope};
  }
  return {t, t + 1, Activation::relu};
}

}  // namespace

Graph graph_of(std::span<const Layer> layers) {
  Graph graph(layers.front().inputs);
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const Layer& layer = layers[k];
    const std::size_t n = layer.units.size();
    const std::string name = fmt::format("layer {}", k + 1);
    Affine sum{{{graph.last(), {layer.units, layer.inputs}}}, {}, plain_roundings};
    for (const Unit& unit : layer.units) sum.bias.edit().push_back(unit.bias);
    sum.doubt = layer.doubt;
    const std::size_t t = graph.add({std::move(sum), name});
    if (layer.activation == Activation::bidirectional) graph.add({both_signs(t, n), name});
    if (layer.activation != Activation::linear) graph.add_rectifier(graph.last(), name);
    if (layer.activation == Activation::leaky) graph.add({leaky_mix(t, n, layer.slope), name});
  }
  return graph;
}

std::vector<ChainLayer> chain_layers(const Graph& graph) {
  std::vector<ChainLayer> layers;
  for (std::size_t t = 1; t < graph.size(); t = layers.back().end + 1) {
    // A node that only moves values, or has a formula of its own, is part of some other step.
    const auto* sum = graph[t].as<Affine>();
    if (sum == nullptr || sum->roundings == 0U || sum->formula != Affine::Formula::in_order ||
        graph[t].sources() != std::vector{t - 1} || sum->operands[0].map.convolution()) {
      return {};
    }
    layers.push_back(layer_from(graph, t));
  }
  return layers;
}

std::optional<Network> chain_of(const Graph& graph) {
  Network network;
  for (const auto& [t, end, activation, slope] : chain_layers(graph)) {
    const auto& sum = std::get<Affine>(graph[t].operation);
    const LinearMap& map = sum.operands[0].map;
    Layer& layer =
        network.layers.emplace_back(Layer{map.columns(), {}, activation, slope, sum.doubt});
    for (std::size_t i = 0; i < map.rows(); ++i)
      layer.units.push_back({map.unit(i).terms, sum.bias[i]});
  }
  return network.layers.empty() ? std::nullopt : std::optional(std::move(network));
}

bool runs_as_chain(const Graph& graph) {
  const auto rounds_plainly = [&](std::size_t v) {
    return std::get<Affine>(graph[v].operation).roundings == plain_roundings;
  };
  const std::vector<ChainLayer> layers = chain_layers(graph);
  return !layers.empty() && std::ranges::all_of(layers, [&](const ChainLayer& layer) {
    return rounds_plainly(layer.sum) &&
           (layer.activation != Activation::leaky || rounds_plainly(layer.end));
  });
}

}  // namespace hullproof
