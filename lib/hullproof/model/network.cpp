#include "hullproof/model/network.hpp"

#include <fmt/format.h>

#include <utility>

#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// A layer's weights, unit after unit, each unit followed by its bias.
ScaledVector integer_weights(const Layer& layer) {
  Vector values;
  for (const Unit& unit : layer.units) {
    for (const Term& term : unit.terms) values.push_back(term.weight);
    values.push_back(unit.bias);
  }
  return over_common_denominator(values);
}

/// Applies the activation in place. A leaky layer's outputs gain the slope's denominator.
void activate(const Layer& layer, std::span<Integer> values) {
  for (std::size_t u = 0; u < layer.units.size(); ++u) {
    Integer& value = values[u];
    if (layer.activation == Activation::leaky) {
      value *= value < 0 ? layer.slope.get_num() : layer.slope.get_den();
    } else if (value < 0 && layer.activation != Activation::linear) {
      if (layer.activation == Activation::bidirectional) values[layer.units.size() + u] = -value;
      value = 0;
    }
  }
}

}  // namespace

Unit dense_unit(const Vector& weights, const Rational& bias) {
  Unit unit{{}, bias};
  for (std::size_t j = 0; j < weights.size(); ++j) {
    if (weights[j] != 0) unit.terms.push_back({j, weights[j]});
  }
  return unit;
}

Vector dense_weights(const Unit& unit, std::size_t inputs) {
  Vector weights(inputs);
  for (const Term& term : unit.terms) weights[term.input] = term.weight;
  return weights;
}

Unit scaled(Unit unit, const Rational& factor) {
  if (factor == 0) return {};
  for (Term& term : unit.terms) term.weight *= factor;
  unit.bias *= factor;
  return unit;
}

std::vector<std::size_t> Network::hidden_units() const {
  std::vector<std::size_t> widths;
  for (const Layer& layer : layers) {
    if (layer.activation != Activation::linear) widths.push_back(layer.outputs());
  }
  return widths;
}

Coordinates evaluate(const Layer& layer, const Coordinates& inputs) {
  if (inputs.dimensions() != layer.inputs) {
    throw InputError(fmt::format("the network takes {} inputs, but the points have {} coordinates",
                                 layer.inputs, inputs.dimensions()));
  }
  const ScaledVector weights = integer_weights(layer);
  const std::size_t width = layer.outputs();
  IntegerVector outputs(inputs.size() * width);
  parallel_blocks(inputs.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const IntegerVector x = inputs.numerators(row);
      const std::span<Integer> values(&outputs[row * width], width);
      auto weight = weights.numerators.begin();
      for (std::size_t u = 0; u < layer.units.size(); ++u) {
        mpz_ptr sum = values[u].get_mpz_t();
        for (const Term& term : layer.units[u].terms) {
          mpz_addmul(sum, (weight++)->get_mpz_t(), x[term.input].get_mpz_t());
        }
        mpz_addmul(sum, (weight++)->get_mpz_t(), inputs.denominator().get_mpz_t());
      }
      activate(layer, values);
    }
  });
  Integer denominator = inputs.denominator() * weights.denominator;
  if (layer.activation == Activation::leaky) denominator *= layer.slope.get_den();
  return {width, narrowest_cells(std::move(outputs)), denominator};
}

Coordinates evaluate(const Network& network, const Coordinates& inputs, std::size_t depth) {
  if (depth == 0) return inputs;
  Coordinates images = evaluate(network.layers.at(0), inputs);
  for (std::size_t k = 1; k < depth; ++k) images = evaluate(network.layers.at(k), images);
  return images;
}

Coordinates evaluate(const Network& network, const Coordinates& inputs) {
  return evaluate(network, inputs, network.layers.size());
}

Vector evaluate(const Network& network, const Vector& input) {
  return evaluate(network, Coordinates(std::vector<Vector>{input})).point(0);
}

}  // namespace hullproof
