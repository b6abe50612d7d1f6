#include "network.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "resources.hpp"

namespace hullproof_check {
namespace {

Layer read_layer(const Object& fields, std::size_t inputs) {
  constexpr std::array<std::string_view, 4> names = {"linear", "relu", "leaky", "bidirectional"};
  const auto* name = std::find(names.begin(), names.end(), fields.text("activation"));
  if (name == names.end()) reject("unknown activation ", quote(fields.text("activation")));
  Layer layer;
  layer.activation = static_cast<Activation>(name - names.begin());
  layer.weights = fields.rows("weights", inputs);
  require(layer.outputs() <= max_width, "there are more than ", max_width, " outputs");
  layer.bias = fields.row("bias", layer.units());
  require(fields.has("slope") == (layer.activation == Activation::leaky),
          "a leaky layer has a slope, and no other layer has");
  if (fields.has("slope")) layer.slope = fields.number("slope");
  return layer;
}

/// A layer made ready for inputs over a known denominator. Before the activation, the numerator of
/// units[k] is scale · (weights · x) + offsets[k].
struct Stage {
  const Layer* layer;
  Indices units = {};
  std::vector<Integer> offsets = {};
  Integer scale = 1;
  Integer denominator = 1;
};

/// Keeps the units on which the last stage depends. The others are left 0, and are read with
/// weight 0 only.
void choose_units(std::vector<Stage>& stages) {
  stages.back().units = first_indices(stages.back().layer->units());
  for (std::size_t k = stages.size() - 1; k > 0; --k) {
    std::vector<bool> read(stages[k - 1].layer->units());
    for (const std::uint32_t unit : stages[k].units) {
      for (const auto& entry : stages[k].layer->weights.entries(unit)) {
        read[entry.first % read.size()] = true;  // a bidirectional unit has two outputs
      }
    }
    spend(2048 + read.size());
    for (std::uint32_t unit = 0; unit < read.size(); ++unit) {
      if (read[unit]) stages[k - 1].units.push_back(unit);
    }
  }
}

/// Sets the stages' numbers, and announces the work and memory for `count` rows of `inputs`.
void prepare(std::vector<Stage>& stages, const Matrix& inputs, std::size_t count,
             std::size_t block) {
  Integer denominator = inputs.denominator();
  std::size_t bits = inputs.bits();
  for (Stage& stage : stages) {
    const Layer& layer = *stage.layer;
    const Integer of_products = denominator * layer.weights.denominator();
    denominator = lcm(of_products, layer.bias.denominator());
    stage.scale = denominator / of_products;
    const Integer bias_scale = denominator / layer.bias.denominator();
    denominator *= layer.slope.get_den();
    stage.denominator = denominator;

    double products = 0;
    for (const std::uint32_t unit : stage.units) products += layer.weights.stored(unit);
    const std::size_t factors = bits_of(stage.scale) + bits_of(layer.slope);
    spend(count * dot_steps(products, bits, layer.weights.bits()));
    bits = factors + std::max(bits + layer.weights.bits(), layer.bias.bits() + bits_of(bias_scale));
    const double units = stage.units.size();
    spend(count * (64 * units + dot_steps(units, bits, factors)) +
          dot_steps(16, bits_of(denominator), factors + bits_of(layer.bias.denominator())));
    require_room(units * (&stage == &stages.back() ? count : std::min(count, block)), bits);
    for (const std::uint32_t unit : stage.units) {
      stage.offsets.emplace_back(layer.bias.numerator(0, unit) * bias_scale);
    }
  }
}

std::vector<Entries> apply_stage(const Stage& stage, const Matrix& inputs,
                                 std::span<const std::uint32_t> rows) {
  const Layer& layer = *stage.layer;
  std::vector<Entries> images(rows.size());
  Integer value;
  for (std::size_t k = 0; k < stage.units.size(); ++k) {
    const std::uint32_t unit = stage.units[k];
    for (std::size_t i = 0; i < rows.size(); ++i) {
      dot(value, layer.weights, unit, inputs, rows[i]);
      if (stage.scale != 1) value *= stage.scale;
      value += stage.offsets[k];
      if (layer.activation == Activation::leaky) {
        value *= value < 0 ? layer.slope.get_num() : layer.slope.get_den();
      }
      if (value == 0 || (value < 0 && layer.activation == Activation::relu)) continue;
      if (value < 0 && layer.activation == Activation::bidirectional) {
        images[i].emplace_back(layer.units() + unit, -value);
      } else {
        images[i].emplace_back(unit, value);
      }
    }
  }
  if (layer.activation == Activation::bidirectional) {
    for (Entries& image : images) {
      std::stable_partition(image.begin(), image.end(),
                            [&](const auto& entry) { return entry.first < layer.units(); });
    }
  }
  return images;
}

}  // namespace

std::vector<Layer> read_network(const Json& value) {
  const Object network(value, {"inputs", "layers"});
  std::size_t inputs = network.count("inputs", 1, max_width);
  std::vector<Layer> layers;
  for (const Object& layer :
       network.objects("layers", {"weights", "bias", "activation", "slope"})) {
    layers.push_back(
        within(words("layer ", layers.size()), [&] { return read_layer(layer, inputs); }));
    inputs = layers.back().outputs();
  }
  require(!layers.empty(), "there are no layers");
  return layers;
}

Matrix evaluate(std::span<const Layer> layers, const Matrix& inputs, const Indices& rows,
                const Layer* last) {
  std::vector<Stage> stages;
  for (const Layer& layer : layers) stages.push_back({&layer});
  if (last != nullptr) stages.push_back({last});
  if (stages.empty()) return inputs.select(rows);
  constexpr std::size_t block = 32;  // points that stay in the cache while the weights pass by
  choose_units(stages);
  prepare(stages, inputs, rows.size(), block);
  std::vector<Entries> result(rows.size());
  for_blocks(rows.size(), block, [&](std::size_t begin, std::size_t end) {
    std::vector<Entries> images = apply_stage(stages[0], inputs, {&rows[begin], end - begin});
    for (std::size_t k = 1; k < stages.size(); ++k) {
      const Matrix hidden(images, stages[k].layer->inputs(), stages[k - 1].denominator);
      images = apply_stage(stages[k], hidden, first_indices(end - begin));
    }
    std::move(images.begin(), images.end(), &result[begin]);
  });
  return {result, stages.back().layer->outputs(), stages.back().denominator};
}

}  // namespace hullproof_check
