// What a bound on rounding errors must know of a network beyond its real function.
#pragma once

#include "hullproof/model/graph.hpp"

namespace hullproof {

/// How a float program may compute one layer. A file can spread a layer over several steps, such as
/// a normalisation, a product and a bias; these figures hold whether or not a program fuses them.
struct LayerArithmetic {
  /// The units as they would be if no constant of any step were negative.
  std::vector<Unit> sizes;
  /// The most roundings that a product meets, apart from the sum over the layer's inputs.
  std::size_t roundings = 0;
  /// No run of consecutive steps multiplies the largest of 1 and its inputs by more than this.
  Rational gain = 1;
  /// The steps that add values which depend on the input: 1 for a single matrix product.
  std::size_t sums = 0;
};

struct FloatProgram {
  /// No layer is `bidirectional`.
  Network network;
  std::vector<LayerArithmetic> layers;
};

/// The program that computes each layer as one product with a bias.
FloatProgram plain_program(const Network& network);

/// A graph of the same function, whose float runs include those of the program.
Graph graph_of(const FloatProgram& program);

/// The unit with the magnitudes of its weights and bias.
Unit magnitudes(Unit unit);
/// The LayerArithmetic::gain of one step.
Rational step_gain(const std::vector<Unit>& units);

}  // namespace hullproof
