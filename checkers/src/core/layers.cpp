#include "layers.hpp"

#include <algorithm>
#include <map>

namespace hullproof_check {
namespace {

/// A plain product's roundings: of the weight, the input, their product and the printed result.
constexpr std::size_t plain_roundings = 4;

void append_activation(const Layer& layer, Graph& graph) {
  const std::size_t n = layer.units();
  if (layer.activation == Activation::bidirectional) {
    std::vector<Entries> signs(2 * n);
    for (std::size_t k = 0; k < 2 * n; ++k) signs[k].emplace_back(k % n, k < n ? 1 : -1);
    graph.emplace_back(Affine{2 * n, {operand_of(layer.sums, {signs, n, 1})}, zero_row(2 * n), 0});
  }
  if (layer.activation != Activation::linear)
    graph.emplace_back(Rectifier{layer.outputs(), graph.size() - 1});
  if (layer.activation == Activation::leaky) {
    const std::vector operands = {operand_of(layer.sums, scaled_identity(n, layer.slope)),
                                  operand_of(layer.sums + 1, scaled_identity(n, 1 - layer.slope))};
    graph.emplace_back(Affine{n, operands, zero_row(n), plain_roundings});
  }
}

Layer read_layer(const Object& fields, Graph& graph, std::size_t version) {
  constexpr std::array<std::string_view, 4> names = {"linear", "relu", "leaky", "bidirectional"};
  const auto* name = std::find(names.begin(), names.end(), fields.text("activation"));
  if (name == names.end()) reject("unknown activation ", quote(fields.text("activation")));
  Layer layer;
  layer.activation = static_cast<Activation>(name - names.begin());
  layer.map = std::make_shared<const LinearMap>(fields.rows("weights", graph.back().width));
  require(layer.outputs() <= max_width, "there are more than ", max_width, " outputs");
  layer.bias = fields.row("bias", layer.units());
  require(fields.has("slope") == (layer.activation == Activation::leaky),
          "a leaky layer has a slope, and no other layer has");
  if (fields.has("slope")) layer.slope = fields.number("slope");
  layer.input = graph.size() - 1;
  layer.sums = graph.size();
  graph.emplace_back(Affine{layer.units(),
                            {{layer.input, layer.map}},
                            layer.bias,
                            plain_roundings,
                            false,
                            read_doubt(fields, version)});
  append_activation(layer, graph);
  layer.output = graph.size() - 1;
  return layer;
}

}  // namespace

std::vector<Layer> read_layers(const Json& value, Graph& graph, std::size_t version) {
  const Object network(value, {"inputs", "layers"});
  graph = {Input{network.count("inputs", 1, max_width)}};
  std::vector<Layer> layers;
  for (const Object& layer :
       network.objects("layers", {"weights", "bias", "activation", "slope", "doubt"})) {
    layers.push_back(
        within(words("layer ", layers.size()), [&] { return read_layer(layer, graph, version); }));
  }
  require(!layers.empty(), "there are no layers");
  return layers;
}

std::optional<Indices> halves_of_pairs(const Layer& layer) {
  if (layer.activation != Activation::relu) return std::nullopt;
  Indices halves;
  std::map<std::pair<Entries, Integer>, std::size_t> awaited;
  for (std::uint32_t unit = 0; unit < layer.units(); ++unit) {
    const std::pair own(layer.weights().entries(unit), layer.bias.numerator(0, unit));
    if (const auto found = awaited.find(own); found != awaited.end() && found->second > 0) {
      --found->second;
    } else {
      ++awaited[{negated(own.first), -own.second}];
      halves.push_back(unit);
    }
  }
  if (2 * halves.size() != layer.units()) return std::nullopt;
  return halves;
}

}  // namespace hullproof_check
