#include "hullproof/model/network.hpp"

#include <algorithm>

namespace hullproof {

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

std::size_t winner(const Vector& outputs) {
  return std::ranges::max_element(outputs) - outputs.begin();
}

}  // namespace hullproof
