// Exact arithmetic on units, at a cost that grows with their terms alone.
#pragma once

#include <map>
#include <utility>

#include "hullproof/model/network.hpp"

namespace hullproof {

/// left − right.
inline Unit difference_of(const Unit& left, const Unit& right) {
  std::map<std::size_t, Rational> weights;
  for (const Term& term : left.terms) weights[term.input] += term.weight;
  for (const Term& term : right.terms) weights[term.input] -= term.weight;
  Unit difference{{}, left.bias - right.bias};
  for (auto& [input, weight] : weights) {
    if (weight != 0) difference.terms.push_back({input, std::move(weight)});
  }
  return difference;
}

/// Of the weights, without the bias.
inline Rational squared_length(const Unit& unit) {
  Rational sum = 0;
  for (const Term& term : unit.terms) sum += term.weight * term.weight;
  return sum;
}

}  // namespace hullproof
