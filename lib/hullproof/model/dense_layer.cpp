#include "hullproof/model/dense_layer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

constexpr std::array activation_names = {"linear", "relu", "leaky", "bidirectional"};

}  // namespace

Activation activation_named(std::string_view name) {
  const auto* found = std::find(activation_names.begin(), activation_names.end(), name);
  if (found != activation_names.end()) {
    return static_cast<Activation>(found - activation_names.begin());
  }
  throw InputError(fmt::format("the activation {:?} is not one of {}", name.substr(0, 40),
                               fmt::join(activation_names, ", ")));
}

const char* name_of(Activation activation) {
  return activation_names.at(static_cast<std::size_t>(activation));
}

Layer dense_layer(const std::vector<Vector>& weights, const Vector& bias, Activation activation,
                  const Rational& slope) {
  if (weights.empty() || weights[0].empty()) throw InputError("a layer has no weights");
  if (bias.size() != weights.size()) {
    throw InputError(fmt::format("there are {} rows of weights, one a unit, but {} biases",
                                 weights.size(), bias.size()));
  }
  if (activation == Activation::leaky && slope == 0) activation = Activation::relu;
  Layer layer{weights[0].size(), {}, activation, activation == Activation::leaky ? slope : 0};
  for (std::size_t u = 0; u < weights.size(); ++u) {
    if (weights[u].size() != layer.inputs) {
      throw InputError(fmt::format("row {} has {} weights, and the first has {}", u + 1,
                                   weights[u].size(), layer.inputs));
    }
    layer.units.push_back(dense_unit(weights[u], bias[u]));
  }
  return layer;
}

void append_layer(Network& network, Layer layer) {
  if (!network.layers.empty() && layer.inputs != network.outputs()) {
    throw InputError(fmt::format("a row has {} weights, but the layer before has {} outputs",
                                 layer.inputs, network.outputs()));
  }
  network.layers.push_back(std::move(layer));
}

}  // namespace hullproof
