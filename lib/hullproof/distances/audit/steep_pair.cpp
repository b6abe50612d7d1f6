// Turns a steep input into two inputs of few digits in one linear region.
#include "hullproof/distances/audit/steep_pair.hpp"

#include <algorithm>

#include "hullproof/distances/audit/layer_matrix.hpp"
#include "hullproof/distances/audit/steep_input.hpp"
#include "hullproof/distances/points/sure_findings.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/chain.hpp"

namespace hullproof {
namespace {

/// With largest entry ±1: simple fractions if it is made of them, as then the bound is exact.
Vector short_direction(Eigen::VectorXd direction) {
  direction /= direction.cwiseAbs().maxCoeff();
  Vector simple;
  for (const double entry : direction) {
    const auto near = simple_fraction_near(std::abs(entry) < 1e-9 ? 0 : std::abs(entry));
    if (!near || near->get_den() > 1000) return short_decimals(direction, 8);
    simple.push_back(entry < 0 ? -*near : *near);
  }
  return simple;
}

/// A curve is steepest over a short step, and a staircase over a long one. A root is steepest at
/// the edge of its domain, so where a step leaves the domain, those beside it are tried.
std::optional<InputPair> enclosed_pair(const Graph& graph, const InputPair& longest) {
  const auto along = [&](const Rational& share) {
    Vector input = longest.first;
    for (std::size_t j = 0; j < input.size(); ++j)
      input[j] += share * (longest.second[j] - input[j]);
    return input;
  };
  std::optional<InputPair> best;
  for (const long power : {0, -3, -6}) {
    for (const int start : {0, 1, -2}) {
      InputPair pair{along(start * decimal_power(power)),
                     along((start + 1) * decimal_power(power))};
      try {
        pair.ratio = sure_ratio(graph, graph.last(), pair.first, pair.second);
      } catch (const OutsideDomain&) {
        continue;
      }
      if (!best || pair.ratio > best->ratio) best = std::move(pair);
      break;
    }
  }
  return best;
}

std::optional<InputPair> pair_at(const Graph& graph, const std::optional<Box>& box,
                                 const Vector& input, const SteepInput& steep) {
  if (!steep.direction.allFinite() || steep.direction.isZero(0)) return std::nullopt;
  const Vector direction = short_direction(steep.direction);
  const double reach = 0.5 * steep.reach * steep.direction.cwiseAbs().maxCoeff();
  Rational step = reach > 0 && reach < 1 ? reach : 1;
  for (std::size_t j = 0; box && j < input.size(); ++j) {
    if (direction[j] == 0) continue;
    const Rational& wall = direction[j] > 0 ? box->most[j] : box->least[j];
    step = std::min<Rational>(step, (wall - input[j]) / direction[j]);
  }
  if (step <= 0) return std::nullopt;
  step = decimal_power(decimal_exponent(step));
  InputPair pair{input, input};
  for (std::size_t j = 0; j < input.size(); ++j) pair.second[j] += step * direction[j];
  if (pair.first == pair.second) return std::nullopt;
  if (graph.is_enclosed()) return enclosed_pair(graph, pair);
  pair.ratio = squared_distance(evaluate(graph, pair.first), evaluate(graph, pair.second)) /
               squared_distance(pair.first, pair.second);
  return pair;
}

}  // namespace

std::optional<InputPair> steep_pair(const Graph& graph, const std::optional<Box>& box,
                                    const Budget& budget) {
  if (budget.exhausted()) return std::nullopt;
  // One linear or bidirectional layer stretches in the same way wherever no unit is at zero.
  const std::vector<ChainLayer> layers = chain_layers(graph);
  const bool is_even = layers.size() == 1 && (layers[0].activation == Activation::linear ||
                                              layers[0].activation == Activation::bidirectional);
  SteepSearch search(graph, box);
  const SteepInput found = search.find(!is_even, budget);
  if (!std::isfinite(found.gain) || !found.input.allFinite()) return std::nullopt;
  const Rational aim = Rational(found.gain * (1 - 1e-10)) * power_of_two(search.exponent);
  std::optional<InputPair> best;
  for (const int digits : {2, 5, 9, 17}) {
    if (best && budget.exhausted()) break;
    Vector input = short_decimals(found.input, digits);
    if (box) input = box->clip(Coordinates(std::vector<Vector>{input})).point(0);
    const SteepInput steep = search.steepest_at(float_vector(input), found.direction, budget);
    std::optional<InputPair> pair = pair_at(graph, box, input, steep);
    if (pair && pair->ratio > (best ? best->ratio : 0)) best = std::move(pair);
    if (best && best->ratio >= aim * aim) break;
  }
  return best;
}

}  // namespace hullproof
