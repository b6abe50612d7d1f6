// Rounds the search's multipliers and metrics to rationals, and finds a witness for each step.
#include "hullproof/distances/audit/lipschitz.hpp"

#include <algorithm>
#include <cmath>

#include "hullproof/distances/audit/multipliers.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// metric · 2^exponent, on a grid so fine that rounding takes little of the slack.
ScaledMatrix rounded_metric(const Eigen::MatrixXd& metric, long exponent, double slack) {
  const int grid = std::ilogb(metric.diagonal().minCoeff() * slack / (16 * metric.rows()));
  ScaledMatrix cells(metric.rows(), metric.rows());
  for (Eigen::Index i = 0; i < metric.rows(); ++i) {
    for (Eigen::Index j = 0; j <= i; ++j) {
      cells.numerators(i, j) = cells.numerators(j, i) = std::round(std::ldexp(metric(i, j), -grid));
    }
  }
  ScaledMatrix result(metric.rows(), metric.rows());
  result.add(power_of_two(grid + exponent), cells);
  return result;
}

/// The lower triangle of the matrix that must be semidefinite.
ScaledMatrix step_matrix(const Layer& layer, const ScaledMatrix& before,
                         const LipschitzStep& step) {
  const ScaledMatrix a(one_sided(layer).units, layer.inputs);
  if (layer.activation == Activation::linear) {
    ScaledMatrix matrix = before;
    matrix.add(-1, product(transposed(a), product(step.metric, a)));
    return matrix;
  }
  const std::size_t n = layer.inputs;
  const ScaledMatrix lambda = diagonal_matrix(step.multipliers);
  const ScaledMatrix coupling = product(lambda, a);
  ScaledMatrix matrix(n + a.rows(), n + a.rows());
  matrix.add(1, before);
  if (layer.slope != 0) matrix.add(layer.slope, product(transposed(a), coupling));
  matrix.add(-(1 + layer.slope) / 2, coupling, n, 0);
  matrix.add(1, lambda, n, n);
  matrix.add(-1, step.metric, n, n);
  return matrix;
}

/// Undoes the scaling of the float layers. The steps have no witnesses yet.
LipschitzProof rounded_chain(const std::vector<LayerMatrix>& layers, const MetricChain& chain,
                             double slack) {
  LipschitzProof proof;
  long exponent = 0;
  for (std::size_t k = layers.size(); k-- > 0;) {
    LipschitzStep step{rounded_metric(chain.metrics[k], exponent, slack), {}, {}};
    for (const double multiplier : chain.multipliers[k]) {
      step.multipliers.emplace_back(multiplier * power_of_two(exponent));
    }
    proof.steps.push_back(std::move(step));
    exponent += 2 * layers[k].exponent;
  }
  std::ranges::reverse(proof.steps);
  proof.bound = root_towards(Towards::above, chain.squared_bound * power_of_two(exponent), 9);
  return proof;
}

bool find_witnesses(const Network& network, LipschitzProof& proof, const Budget& budget) {
  const ScaledMatrix first = diagonal_matrix(Vector(network.inputs(), proof.bound * proof.bound));
  parallel_for(proof.steps.size(), [&](std::size_t k) {
    const ScaledMatrix& before = k == 0 ? first : proof.steps[k - 1].metric;
    if (auto witness =
            definite_witness(step_matrix(network.layers[k], before, proof.steps[k]), budget)) {
      proof.steps[k].witness = std::move(*witness);
    }
  });
  return std::ranges::all_of(proof.steps,
                             [](const LipschitzStep& step) { return step.witness.columns > 0; });
}

/// Multipliers that have not quite converged do best when they are inflated by about their error.
std::optional<MetricChain> best_chain(const std::vector<LayerMatrix>& layers,
                                      const Multipliers& multipliers, double slack,
                                      const Budget& budget) {
  std::optional<MetricChain> best;
  for (const double inflation : {1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7}) {
    budget.poll();
    if (inflation < 10 * slack) break;
    std::optional<MetricChain> chain = metric_chain(layers, multipliers, inflation, slack);
    if (chain && (!best || chain->squared_bound < best->squared_bound)) best = std::move(chain);
  }
  return best;
}

}  // namespace

std::optional<LipschitzProof> bound_lipschitz(const Network& network, const Rational& to_beat,
                                              Budget budget) {
  std::vector<std::size_t> rows;
  for (const Layer& layer : network.layers) {
    if (layer.inputs + layer.outputs() > max_lipschitz_step) return std::nullopt;
    rows.push_back(layer.inputs + (layer.activation == Activation::linear ? 0 : layer.outputs()));
  }
  if (!plan_check(rows, budget)) throw OutOfTime();
  const std::vector<LayerMatrix> layers = layer_matrices(network);
  const Multipliers multipliers = tune_multipliers(layers, budget.share(0.3));
  for (const double slack : {5e-9, 5e-7, 5e-4}) {
    const std::optional<MetricChain> chain = best_chain(layers, multipliers, slack, budget);
    if (!chain) break;
    LipschitzProof proof = rounded_chain(layers, *chain, slack);
    if (proof.bound * proof.bound >= to_beat) break;
    if (find_witnesses(network, proof, budget)) return proof;
  }
  return std::nullopt;
}

}  // namespace hullproof
