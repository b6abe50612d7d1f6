#include "hullproof/model/rewriting.hpp"

#include <utility>

namespace hullproof {

Layer one_sided(Layer layer) {
  if (layer.activation != Activation::bidirectional) return layer;
  const std::size_t half = layer.units.size();
  layer.units.reserve(2 * half);
  for (std::size_t u = 0; u < half; ++u) layer.units.push_back(scaled(layer.units[u], -1));
  layer.activation = Activation::relu;
  return layer;
}

Network one_sided(Network network) {
  for (Layer& layer : network.layers) layer = one_sided(std::move(layer));
  return network;
}

Layer bidirectional_if_halved(Layer layer) {
  if (layer.activation != Activation::relu || layer.units.size() % 2 != 0 || layer.doubt != 0)
    return layer;
  const std::size_t half = layer.units.size() / 2;
  for (std::size_t u = 0; u < half; ++u) {
    if (layer.units[half + u] != scaled(layer.units[u], -1)) return layer;
  }
  layer.units.resize(half);
  layer.activation = Activation::bidirectional;
  return layer;
}

Network without_unread_units(const Network& network) {
  Network result = network;
  result.layers.back() = one_sided(std::move(result.layers.back()));
  for (std::size_t k = result.layers.size() - 1; k > 0; --k) {
    Layer& reader = result.layers[k];
    Layer& layer = result.layers[k - 1];
    std::vector<bool> read(reader.inputs);
    read[0] = true;  // A layer keeps at least one unit.
    for (const Unit& unit : reader.units) {
      for (const Term& term : unit.terms) read[term.input] = true;
    }
    std::vector<std::size_t> position(reader.inputs);
    std::vector<Unit> kept;
    for (std::size_t j = 0; j < reader.inputs; ++j) {
      position[j] = kept.size();
      if (!read[j]) continue;
      kept.push_back(scaled(layer.units[j % layer.units.size()], j < layer.units.size() ? 1 : -1));
    }
    for (Unit& unit : reader.units) {
      for (Term& term : unit.terms) term.input = position[term.input];
    }
    reader.inputs = kept.size();
    layer.units = std::move(kept);
    if (layer.activation == Activation::bidirectional) layer.activation = Activation::relu;
  }
  return result;
}

}  // namespace hullproof
