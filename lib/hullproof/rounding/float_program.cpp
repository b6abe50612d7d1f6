#include "hullproof/rounding/float_program.hpp"

#include <algorithm>
#include <utility>

#include "hullproof/model/map_algebra.hpp"
#include "hullproof/model/rewriting.hpp"

namespace hullproof {

Unit magnitudes(Unit unit) {
  for (Term& term : unit.terms) term.weight = abs(term.weight);
  unit.bias = abs(unit.bias);
  return unit;
}

Rational step_gain(const std::vector<Unit>& units) {
  Integer gain = 1;
  for (const Unit& unit : units) {
    Integer sum = Integer(abs(unit.bias)) + 1;
    for (const Term& term : unit.terms) sum += Integer(abs(term.weight)) + 1;
    gain = std::max(gain, sum);
  }
  return gain;
}

FloatProgram plain_program(const Network& network) {
  FloatProgram program{one_sided(network), {}};
  for (const Layer& layer : program.network.layers) {
    // One rounding stores the weight, and one the product.
    LayerArithmetic arithmetic{{}, 2, step_gain(layer.units), 1};
    for (const Unit& unit : layer.units) arithmetic.sizes.push_back(magnitudes(unit));
    program.layers.push_back(std::move(arithmetic));
  }
  return program;
}

Graph graph_of(const FloatProgram& program) {
  Graph graph(program.network.inputs());
  for (std::size_t k = 0; k < program.layers.size(); ++k) {
    const Layer& layer = program.network.layers.at(k);
    const LayerArithmetic& arithmetic = program.layers[k];
    const Graph plain = graph_of(std::span(&layer, 1));
    std::vector<Operand> operands = {{graph.last(), plain[1].operands[0].map}};
    const bool single_step = arithmetic.roundings <= plain_roundings + 1;
    if (!single_step) {
      // A value between the steps may be larger or smaller by the gain, and overflow or underflow.
      const Rational& gain = arithmetic.gain;
      for (const Rational& factor : Vector{gain, 1 / (gain * gain), gain}) {
        operands[0].node =
            graph.add_affine({{graph.last(), LinearMap::scaled_identity(layer.inputs, factor)}},
                             Vector(layer.inputs), 1);
      }
    }
    // Terms that cancel within the layer count by their sizes, so half is added and taken off.
    const Graph sizes = graph_of(Network{{{layer.inputs, arithmetic.sizes, Activation::linear}}});
    std::vector<Unit> shown;
    for (const Unit& unit : layer.units) shown.push_back(scaled(magnitudes(unit), -1));
    const LinearMap hidden = sum_of(sizes[1].operands[0].map, {shown, layer.inputs});
    Vector offsets = sizes[1].bias;
    for (std::size_t u = 0; u < offsets.size(); ++u) offsets[u] += shown.at(u).bias;
    const std::size_t constant = graph.add_affine({}, offsets, 0);
    for (const Rational& half : {Rational(1, 2), Rational(-1, 2)}) {
      const LinearMap halving = LinearMap::scaled_identity(offsets.size(), half);
      if (hidden.products() > 0)
        operands.push_back({operands[0].node, product_of(halving, hidden, SIZE_MAX).value()});
      operands.push_back({constant, halving});
    }
    // Unlike a node, a LayerArithmetic leaves out the rounding of its inputs and printed results.
    const std::size_t roundings =
        arithmetic.roundings + 2 + (arithmetic.sums > 1 ? layer.inputs : 0);
    const std::size_t sums = graph.add_affine(operands, plain[1].bias, roundings);
    for (std::size_t v = 2; v < plain.size(); ++v) {
      Node node = plain[v];
      for (Operand& operand : node.operands) operand.node += sums - 1;
      node.kind == Node::Kind::rectifier
          ? graph.add_rectifier(node.source + sums - 1)
          : graph.add_affine(node.operands, node.bias, node.roundings);
    }
  }
  return graph;
}

}  // namespace hullproof
