// max(0, ft) = f · max(0, t) for f > 0, so a unit can take any factor that the next layer undoes.
// The units of a layer share one spectral norm. Each gets the geometric mean of the lengths of the
// weights into it and out of it, which keeps the next layer short and so the margin wide.
#include "hullproof/paper/orthogonal/contraction.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/model/unit_algebra.hpp"

namespace hullproof {
namespace {

Rational with_significant_bits(const Rational& value, int bits) {
  // The magnitude is below 2^(exponent + 1), and at least a quarter of that.
  const long exponent = binary_exponent(value);
  const Rational step =
      power_of_two(exponent - bits + (abs(value) < power_of_two(exponent) ? 0 : 1));
  return nearest_multiple(value, step);
}

/// Some 30 bits of the square root, at any magnitude.
Rational rough_root(const Rational& value) {
  const Rational step = power_of_two(binary_exponent(value) / 2 - 32);
  return Integer(sqrt(Integer(value / (step * step)))) * step;
}

Rational weight_length(const Unit& unit) { return rough_root(squared_length(unit)); }

/// For each unit, the factor that gives it its share of the length; the longest then has length 1.
Vector balancing_factors(const Layer& layer, const Layer& next) {
  Vector outgoing(layer.units.size());
  for (const Unit& unit : next.units) {
    const Rational length = weight_length(unit);
    for (const Term& term : unit.terms) {
      // A read-out's units can be scaled at will, so only their directions count.
      const Rational weight =
          next.activation == Activation::linear ? term.weight / length : term.weight;
      outgoing[term.input] += weight * weight;
    }
  }
  Vector lengths;
  Vector shares;
  for (std::size_t u = 0; u < layer.units.size(); ++u) {
    lengths.push_back(weight_length(layer.units[u]));
    shares.push_back(rough_root(lengths[u] * rough_root(outgoing[u])));
  }
  const Rational largest = std::ranges::max(shares);
  Vector factors;
  for (std::size_t u = 0; u < layer.units.size(); ++u) {
    // A unit with a tiny share would lose its bits to the rounding.
    factors.push_back(lengths[u] == 0 || largest == 0
                          ? Rational(1)
                          : std::max<Rational>(shares[u] / largest, {1, 64}) / lengths[u]);
  }
  return factors;
}

/// By power iteration, so from below.
double spectral_norm(const Layer& layer, const Vector& factors) {
  std::vector<std::vector<std::pair<std::size_t, double>>> units(layer.units.size());
  for (std::size_t u = 0; u < units.size(); ++u) {
    for (const Term& term : layer.units[u].terms) {
      units[u].emplace_back(term.input, Rational(term.weight * factors[u]).get_d());
    }
  }
  std::minstd_rand random;
  std::vector<double> x(layer.inputs);
  for (double& entry : x) entry = 1.0 * random() / std::minstd_rand::max() - 0.5;
  double length = 1;
  // Power iteration. An estimate that is too low only makes the completion fail, and a smaller norm
  // is then tried.
  for (int round = 0; round < 100 && length > 0; ++round) {
    std::vector<double> image(x.size());
    for (const auto& unit : units) {
      double level = 0;
      for (const auto& [j, weight] : unit) level += weight * x[j] / length;
      for (const auto& [j, weight] : unit) image[j] += weight * level;
    }
    x = std::move(image);
    length = std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
  }
  // Few bits, so that the network does not depend on how a processor rounds.
  return std::max(1.0, std::round(256 * std::sqrt(length)) / 256);
}

/// The largest factor up to `factor` after which the weights need no rounding, if there is one.
/// A thin margin survives that where it would not survive the rounding.
Rational exact_factor(const Unit& unit, const Rational& factor, const Rational& step) {
  Integer numerator = 0;
  Integer denominator = 1;
  for (const Term& term : unit.terms) {
    numerator = gcd(numerator, term.weight.get_num());
    denominator = lcm(denominator, term.weight.get_den());
  }
  if (numerator == 0) return factor;
  const Rational least = step * denominator / numerator;
  const Integer multiple(factor / least);
  return multiple == 0 ? factor : multiple * least;
}

template <class Round>
void round_unit(Unit& unit, int bits, const Round& round_weight) {
  for (Term& term : unit.terms) term.weight = round_weight(term.weight);
  std::erase_if(unit.terms, [](const Term& term) { return term.weight == 0; });
  unit.bias = with_significant_bits(unit.bias, bits);
}

}  // namespace

Network rounded_contraction(Network network, int bits, double norm) {
  const Rational step = power_of_two(-bits);
  for (std::size_t k = 0; k + 1 < network.layers.size(); ++k) {
    Layer& layer = network.layers[k];
    Layer& next = network.layers[k + 1];
    Vector factors = balancing_factors(layer, next);
    const Rational common = norm / spectral_norm(layer, factors);
    for (std::size_t u = 0; u < layer.units.size(); ++u) {
      factors[u] = exact_factor(layer.units[u], factors[u] * common, step);
      layer.units[u] = scaled(std::move(layer.units[u]), factors[u]);
      round_unit(layer.units[u], bits,
                 [&](const Rational& weight) { return nearest_multiple(weight, step); });
    }
    for (Unit& unit : next.units) {
      for (Term& term : unit.terms) term.weight /= factors[term.input];
    }
  }
  for (Unit& unit : network.layers.back().units) {
    round_unit(unit, bits,
               [&](const Rational& weight) { return with_significant_bits(weight, bits); });
  }
  return network;
}

}  // namespace hullproof
