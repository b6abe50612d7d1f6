#include "hullproof/model/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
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

/// The numerators of a layer's units at a point, in machine integers where they cannot overflow.
class WeightedSums {
 public:
  WeightedSums(const Layer& layer, const Coordinates& inputs)
      : layer_(layer), inputs_(inputs), weights_(integer_weights(layer)) {
    std::size_t k = 0;
    for (const Unit& unit : layer.units) {
      for (const Term& term : unit.terms) {
        weight_bits_ = std::max(weight_bits_, bit_length(weights_.numerators[k]));
        words_.push_back(weights_.numerators[k++].get_si());
        columns_.push_back(term.input);
      }
      ++k;
    }
  }

  const Integer& denominator() const { return weights_.denominator; }

  void write(std::size_t row, std::span<Integer> values) const {
    const std::size_t n = layer_.inputs;
    const auto* narrow = std::get_if<std::vector<std::int16_t>>(&inputs_.cells());
    const auto* wide = std::get_if<std::vector<std::int64_t>>(&inputs_.cells());
    if (narrow != nullptr && weight_bits_ < 64) {
      write_words(&(*narrow)[row * n], values);
    } else if (wide != nullptr && weight_bits_ + std::bit_width(n) < 64) {
      write_words(&(*wide)[row * n], values);
    } else {
      write_integers(inputs_.numerators(row), values);
    }
    auto bias = weights_.numerators.begin();
    for (std::size_t u = 0; u < layer_.units.size(); ++u, ++bias) {
      bias += layer_.units[u].terms.size();
      mpz_addmul(values[u].get_mpz_t(), bias->get_mpz_t(), inputs_.denominator().get_mpz_t());
    }
  }

 private:
  template <class Cell>
  void write_words(const Cell* point, std::span<Integer> values) const {
    for (std::size_t u = 0, k = 0; u < layer_.units.size(); ++u) {
      Int128 sum = 0;
      for (const std::size_t end = k + layer_.units[u].terms.size(); k < end; ++k)
        sum += Int128{words_[k]} * point[columns_[k]];
      values[u] = to_integer(sum);
    }
  }

  void write_integers(const IntegerVector& point, std::span<Integer> values) const {
    auto weight = weights_.numerators.begin();
    for (std::size_t u = 0; u < layer_.units.size(); ++u, ++weight) {
      for (const Term& term : layer_.units[u].terms) {
        mpz_addmul(values[u].get_mpz_t(), (weight++)->get_mpz_t(), point[term.input].get_mpz_t());
      }
    }
  }

  const Layer& layer_;
  const Coordinates& inputs_;
  ScaledVector weights_;
  std::size_t weight_bits_ = 0;
  /// The weights without the biases, which mean something only if they have under 64 bits.
  std::vector<std::int64_t> words_;
  std::vector<std::uint32_t> columns_;
};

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
  const WeightedSums sums(layer, inputs);
  const std::size_t width = layer.outputs();
  IntegerVector outputs(inputs.size() * width);
  parallel_blocks(inputs.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const std::span<Integer> values(&outputs[row * width], width);
      sums.write(row, values);
      activate(layer, values);
    }
  });
  Integer denominator = inputs.denominator() * sums.denominator();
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
