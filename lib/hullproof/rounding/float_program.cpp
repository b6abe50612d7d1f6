#include "hullproof/rounding/float_program.hpp"

#include <algorithm>
#include <utility>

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

}  // namespace hullproof
