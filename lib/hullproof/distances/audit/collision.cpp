#include "hullproof/distances/audit/collision.hpp"

#include <algorithm>
#include <map>

#include "hullproof/distances/audit/layer_matrix.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/pieces.hpp"

namespace hullproof {
namespace {

/// Moves from x along the kernel of the active units, less far than wakes another.
std::optional<InputPair> collision_at(const Layer& layer, const Vector& x, const Budget& budget) {
  std::vector<Unit> active;
  Vector levels;
  for (const Unit& unit : layer.units) {
    levels.emplace_back(weighted_sum(unit, x) + unit.bias);
    if (levels.back() >= 0) active.push_back(unit);
  }
  std::optional<InputPair> pair = kernel_collision(active, layer.inputs, budget);
  if (!pair) return std::nullopt;
  Rational step = 1;
  for (std::size_t u = 0; u < levels.size(); ++u) {
    const Rational rise = weighted_sum(layer.units[u], pair->second);
    if (rise > 0) step = std::min<Rational>(step, -levels[u] / rise);
  }
  step = decimal_power(decimal_exponent(step));
  for (std::size_t j = 0; j < x.size(); ++j) pair->second[j] = x[j] + step * pair->second[j];
  pair->first = x;
  return pair;
}

/// Inputs by their number of active units. Each round pushes the active units below zero, the
/// nearer ones harder, and takes the input that comes closest to that.
std::map<Eigen::Index, Eigen::VectorXd> quiet_inputs(const Layer& exact, const Budget& budget) {
  LayerMatrix layer = layer_matrices({{exact}})[0];
  normalise_units(layer);
  const Eigen::MatrixXd inverse = damped_inverse(layer.weights);
  const double offset = layer.bias.isZero(0) ? 1 : layer.bias.cwiseAbs().mean();
  const Eigen::Index starts = std::clamp<Eigen::Index>(20'000 / layer.weights.size(), 4, 64) * 2;
  std::mt19937_64 random(budget.seed);
  Eigen::MatrixXd x = inverse * random_matrix(layer.bias.size(), starts, random);
  for (Eigen::Index k = 0; k < starts; k += 2) {
    x.col(k) *= offset * std::pow(30.0, k % 3);
    x.col(k + 1) = -x.col(k);  // Far out, one of the two has at most half the units active.
  }
  std::map<Eigen::Index, Eigen::VectorXd> found;
  for (int round = 0; round < 100 && !found.contains(0); ++round) {
    budget.poll();
    Eigen::MatrixXd push = (layer.weights * x).colwise() + layer.bias;
    for (Eigen::Index k = 0; k < starts; ++k) {
      auto levels = push.col(k).array();
      const double typical = levels.abs().mean() + 1e-6 * offset;
      found.emplace((levels > -1e-6 * typical).count(), x.col(k));
      levels = (levels / typical + 0.1).max(0);
      levels = -1.5 * typical * levels / (1 + 0.05 * round * levels.square());
    }
    x += inverse * push;
  }
  return found;
}

}  // namespace

std::optional<InputPair> kernel_collision(const std::vector<Unit>& units, std::size_t inputs,
                                          const Budget& budget) {
  InputPair pair{Vector(inputs), Vector(inputs)};
  std::vector<bool> read(inputs);
  for (const Unit& unit : units) {
    for (const Term& term : unit.terms) read[term.input] = true;
  }
  if (const auto unread = std::find(read.begin(), read.end(), false); unread != read.end()) {
    pair.second[unread - read.begin()] = 1;
    return pair;
  }
  // One column more than there are rows is enough. The solver leaves free unknowns at zero, so its
  // solution of Ax = A·1 differs from 1 if there are any.
  const std::size_t columns = std::min(inputs, units.size() + 1);
  std::vector<Unit> narrowed = units;
  for (Unit& unit : narrowed) {
    std::erase_if(unit.terms, [&](const Term& term) { return term.input >= columns; });
  }
  const IntegerMatrix a = ScaledMatrix(narrowed, columns).numerators;
  IntegerVector sums(a.rows());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < columns; ++j) sums[i] += a(i, j);
  }
  std::optional<ScaledVector> x = solve(a, sums, budget);
  if (!x) return std::nullopt;
  for (Integer& entry : x->numerators) entry = x->denominator - entry;
  make_primitive(x->numerators);
  std::ranges::copy(x->numerators, pair.second.begin());
  return pair.first == pair.second ? std::nullopt : std::optional(pair);
}

std::optional<InputPair> rectifier_collision(const Layer& layer, const Budget& budget) {
  constexpr std::size_t few_inputs = 32;
  int attempts = 0;
  for (const auto& [active, x] : quiet_inputs(layer, budget)) {
    // As many active units as inputs can still be dependent, which is cheap to test if they are
    // few.
    const bool too_many = static_cast<std::size_t>(active) >= layer.inputs;
    if (++attempts > 4 || (too_many && layer.inputs > few_inputs)) break;
    for (const int digits : {2, 6, 15}) {
      if (auto pair = collision_at(layer, short_decimals(x, digits), budget)) return pair;
    }
  }
  return std::nullopt;
}

}  // namespace hullproof
