#include "hullproof/model/rewriting.hpp"

#include <algorithm>
#include <utility>

namespace hullproof {
namespace {

/// Another last layer for the network, after the units on which it depends. Each layer keeps its
/// first unit too, as the checker does, but the last hidden one only if so asked or if it has no
/// other.
Network read_by(Layer last, const Network& network, bool keeps_first) {
  Network result{std::vector<Layer>(network.layers.size())};
  result.layers.back() = std::move(last);
  for (std::size_t k = result.layers.size() - 1; k > 0; --k, keeps_first = true) {
    Layer& reader = result.layers[k];
    const Layer& whole = network.layers[k - 1];
    std::vector<std::size_t> read;
    for (const Unit& unit : reader.units) {
      for (const Term& term : unit.terms) read.push_back(term.input);
    }
    if (keeps_first || read.empty()) read.push_back(0);
    std::ranges::sort(read);
    read.erase(std::unique(read.begin(), read.end()), read.end());
    for (Unit& unit : reader.units) {
      for (Term& term : unit.terms)
        term.input = std::ranges::lower_bound(read, term.input) - read.begin();
    }
    reader.inputs = read.size();
    Layer& layer =
        result.layers[k - 1] = {whole.inputs, {}, whole.activation, whole.slope, whole.doubt};
    const std::size_t half = whole.units.size();
    for (const std::size_t j : read)
      layer.units.push_back(j < half ? whole.units[j] : scaled(whole.units[j - half], -1));
    if (layer.activation == Activation::bidirectional) layer.activation = Activation::relu;
  }
  return result;
}

}  // namespace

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
  return read_by(one_sided(network.layers.back()), network, true);
}

Network with_live_units(const Network& network, const Rows& live) {
  Layer last = one_sided(network.layers.back());
  for (Unit& unit : last.units) {
    std::erase_if(unit.terms,
                  [&](const Term& term) { return !std::ranges::binary_search(live, term.input); });
  }
  return read_by(std::move(last), network, false);
}

}  // namespace hullproof
