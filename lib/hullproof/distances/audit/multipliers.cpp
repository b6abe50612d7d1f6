// The best multipliers solve LipSDP (Fazlyab and others, 2019), whose matrix is as wide as all the
// layers together. This solves its dual instead, in low rank and without any factorisation.
//
// In the dual, each input difference Δt of a unit is a vector, and the unit may answer with any
// Δz = c·Δt + h·‖Δt‖·w, ‖w‖ = 1, where c ± h are its two slopes. The aim is the largest
// ‖Δout‖/‖Δx‖. The best w is the direction of the gradient g that reaches the unit, so forward and
// backward sweeps raise the ratio as a power iteration does. At their fixed point λ = ‖g‖/(h‖Δt‖).
#include "hullproof/distances/audit/multipliers.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace hullproof {
namespace {

double middle_slope(const LayerMatrix& layer) { return (1 + layer.slope) / 2; }
double half_spread(const LayerMatrix& layer) { return std::abs(1 - layer.slope) / 2; }

/// c · own + h · ‖own‖ · other/‖other‖, row by row.
Eigen::MatrixXd turned_towards(const LayerMatrix& layer, const Eigen::MatrixXd& own,
                               const Eigen::MatrixXd& other) {
  if (layer.linear) return own;
  const Eigen::VectorXd factors =
      half_spread(layer) * own.rowwise().norm().array() / (other.rowwise().norm().array() + 1e-140);
  return middle_slope(layer) * own + factors.asDiagonal() * other;
}

/// A unit that the optimum does not use still needs a finite, positive multiplier.
Eigen::ArrayXd floored_lengths(const Eigen::MatrixXd& rows) {
  const Eigen::ArrayXd squares = rows.rowwise().squaredNorm();
  return (squares + 1e-9 * squares.mean()).sqrt();
}

/// N with Δzᵀ M Δz ≤ Δtᵀ N Δt: the Schur complement of the step's matrix. Raises `growth` until
/// growth · Λ − M is definite.
std::optional<Eigen::MatrixXd> before_rectifier(const LayerMatrix& layer,
                                                const Eigen::MatrixXd& metric,
                                                const Eigen::VectorXd& multipliers, double& growth,
                                                double inflation, double slack) {
  for (; inflation < 1e6; inflation *= 3) {
    growth *= 1 + inflation;
    const Eigen::MatrixXd lambda = (growth * multipliers).asDiagonal();
    const Eigen::LLT<Eigen::MatrixXd> room((1 - slack) * lambda - metric);
    if (room.info() != Eigen::Success) continue;
    const Eigen::MatrixXd half = room.matrixL().solve(middle_slope(layer) * lambda);
    return Eigen::MatrixXd(half.transpose() * half - layer.slope * lambda);
  }
  return std::nullopt;
}

/// A square or tall B with BBᵀ just above AAᵀ.
Eigen::MatrixXd without_extra_columns(const Eigen::MatrixXd& a) {
  if (a.cols() <= a.rows()) return a;
  Eigen::MatrixXd gram = a * a.transpose();
  gram.diagonal() = gram.diagonal().array() * (1 + 1e-11) + 1e-200;
  return Eigen::LLT<Eigen::MatrixXd>(gram).matrixL();
}

}  // namespace

Multipliers tune_multipliers(const std::vector<LayerMatrix>& layers, const Budget& budget) {
  constexpr Eigen::Index dual_rank = 16;
  constexpr double most_products = 4e9;
  std::mt19937_64 random(budget.seed);
  std::vector<Eigen::MatrixXd> differences(layers.size());
  std::vector<Eigen::MatrixXd> gradients;
  double products = 0;
  for (const LayerMatrix& layer : layers) {
    gradients.push_back(random_matrix(layer.weights.rows(), dual_rank, random));
    products += 2.0 * dual_rank * layer.weights.size();
  }
  Eigen::MatrixXd flow = random_matrix(layers[0].weights.cols(), dual_rank, random);
  const double sweeps = std::clamp(most_products / products, 200.0, 4000.0);
  double gain = 0;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    flow.normalize();
    for (std::size_t k = 0; k < layers.size(); ++k) {
      differences[k] = layers[k].weights * flow;
      flow = turned_towards(layers[k], differences[k], gradients[k]);
    }
    const double earlier = std::exchange(gain, flow.norm());
    for (std::size_t k = layers.size(); k-- > 0;) {
      gradients[k] = flow;
      flow = layers[k].weights.transpose() * turned_towards(layers[k], flow, differences[k]);
    }
    if (!(std::abs(gain - earlier) > 1e-15 * gain) || budget.exhausted()) break;
  }
  Multipliers multipliers(layers.size());
  for (std::size_t k = 0; k < layers.size(); ++k) {
    if (layers[k].linear) continue;
    multipliers[k] = floored_lengths(gradients[k]) / floored_lengths(differences[k]) /
                     std::max(half_spread(layers[k]), 1e-4);
  }
  return multipliers;
}

std::optional<MetricChain> metric_chain(const std::vector<LayerMatrix>& layers,
                                        const Multipliers& multipliers, double inflation,
                                        double slack) {
  MetricChain chain{multipliers, std::vector<Eigen::MatrixXd>(layers.size())};
  const Eigen::Index outputs = layers.back().weights.rows();
  Eigen::MatrixXd metric = Eigen::MatrixXd::Identity(outputs, outputs);
  double growth = 1;
  for (std::size_t k = layers.size(); k-- > 0;) {
    chain.metrics[k] = metric;
    if (!layers[k].linear) {
      auto pulled = before_rectifier(layers[k], metric, multipliers[k], growth, inflation, slack);
      if (!pulled) return std::nullopt;
      metric = std::move(*pulled);
      chain.multipliers[k] *= growth;
    }
    const Eigen::MatrixXd a = k > 0 ? layers[k].weights : without_extra_columns(layers[k].weights);
    const Eigen::MatrixXd half = metric * a;
    metric = a.transpose() * half;
    const double floor = 1e-4 * metric.diagonal().mean();
    if (!metric.allFinite() || !chain.multipliers[k].allFinite() || floor <= 1e-250)
      return std::nullopt;
    metric.diagonal().array() += slack * (metric.diagonal().array() + floor);
  }
  chain.squared_bound = extreme_eigenvalues(metric).second * (1 + slack);
  return chain;
}

}  // namespace hullproof
