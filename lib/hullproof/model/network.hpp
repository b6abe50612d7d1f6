#pragma once

#include <vector>

#include "hullproof/model/coordinates.hpp"

namespace hullproof {

struct Term {
  std::size_t input;
  Rational weight;
  bool operator==(const Term&) const = default;
};

/// The affine function Σ weight · x[input] + bias: one column of the paper's W.
/// Terms are in increasing order of input, and no weight is zero.
struct Unit {
  std::vector<Term> terms;
  Rational bias = 0;
  bool operator==(const Unit&) const = default;
};

Unit dense_unit(const Vector& weights, const Rational& bias = 0);
Vector dense_weights(const Unit& unit, std::size_t inputs);
Unit scaled(Unit unit, const Rational& factor);

enum class Activation {
  linear,
  relu,
  /// t for t ≥ 0, slope · t below.
  leaky,
  /// Definition 9: max(0, t) of every unit, then max(0, −t) of every unit.
  bidirectional,
};

struct Layer {
  std::size_t inputs = 0;
  std::vector<Unit> units;
  Activation activation = Activation::relu;
  Rational slope = 0;
  /// As in Node.
  Rational doubt = 0;

  std::size_t outputs() const {
    return activation == Activation::bidirectional ? 2 * units.size() : units.size();
  }
  bool operator==(const Layer&) const = default;
};

/// At least one layer, each reading the outputs of the one before. A classifier ends in a linear
/// read-out with one unit a class.
struct Network {
  std::vector<Layer> layers;

  std::size_t inputs() const { return layers.front().inputs; }
  std::size_t outputs() const { return layers.back().outputs(); }
  /// The width of each layer that has a rectifier.
  std::vector<std::size_t> hidden_units() const;
  bool operator==(const Network&) const = default;
};

/// Exact images. `depth` counts the layers applied; without it, all are.
Coordinates evaluate(const Layer& layer, const Coordinates& inputs);
Coordinates evaluate(const Network& network, const Coordinates& inputs, std::size_t depth);
Coordinates evaluate(const Network& network, const Coordinates& inputs);
Vector evaluate(const Network& network, const Vector& input);

/// The first of the largest outputs.
std::size_t winner(const Vector& outputs);

}  // namespace hullproof
