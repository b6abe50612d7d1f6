#include "hullproof/distances/audit/layer_matrix.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/rewriting.hpp"

namespace hullproof {

FloatMatrix float_matrix(const ScaledMatrix& a) {
  long top = 0;
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.columns(); ++j) {
      top = std::max<long>(top, bit_length(a.numerators(i, j)));
    }
  }
  long bottom = 0;
  const double divisor = mpz_get_d_2exp(&bottom, a.denominator.get_mpz_t());
  FloatMatrix result{Eigen::MatrixXd(a.rows(), a.columns()), top - bottom};
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.columns(); ++j) {
      result.values(i, j) = scaled_double(a.numerators(i, j), top) / divisor;
    }
  }
  return result;
}

std::vector<LayerMatrix> layer_matrices(const Network& network) {
  std::vector<LayerMatrix> layers;
  long total = 0;
  for (const Layer& stored : network.layers) {
    const Layer layer = one_sided(stored);
    const FloatMatrix matrix = float_matrix({layer.units, layer.inputs});
    // A unit of typical length keeps the values in range through many layers.
    int extra = 0;
    std::frexp(matrix.values.norm() / std::sqrt(layer.units.size()), &extra);
    LayerMatrix& result = layers.emplace_back();
    result.weights = matrix.values * std::ldexp(1.0, -extra);
    result.exponent = matrix.exponent + extra;
    total += result.exponent;
    result.bias.resize(layer.units.size());
    for (std::size_t u = 0; u < layer.units.size(); ++u) {
      const Rational bias = layer.units[u].bias * power_of_two(-total);
      result.bias[u] = clamped_double(bias);
    }
    result.linear = layer.activation == Activation::linear;
    if (!result.linear) result.slope = clamped_double(layer.slope);
  }
  return layers;
}

std::pair<double, double> extreme_eigenvalues(const Eigen::MatrixXd& symmetric) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric, Eigen::EigenvaluesOnly);
  return {solver.eigenvalues()[0], solver.eigenvalues()[symmetric.rows() - 1]};
}

Eigen::MatrixXd damped_inverse(const Eigen::MatrixXd& a) {
  if (a.rows() < a.cols()) return damped_inverse(a.transpose()).transpose();
  const Eigen::MatrixXd turned = a.transpose();
  Eigen::MatrixXd gram = turned * a;
  gram.diagonal() = gram.diagonal().array() * (1 + 1e-8) + 1e-200;
  return Eigen::LLT<Eigen::MatrixXd>(gram).solve(turned);
}

void normalise_units(LayerMatrix& layer) {
  for (Eigen::Index u = 0; u < layer.weights.rows(); ++u) {
    const double length = layer.weights.row(u).norm();
    layer.bias[u] = length > 0 ? layer.bias[u] / length : 0;
    if (length > 0) layer.weights.row(u) /= length;
  }
}

Eigen::MatrixXd random_matrix(Eigen::Index rows, Eigen::Index columns, std::mt19937_64& random) {
  Eigen::MatrixXd matrix(rows, columns);
  for (double& entry : matrix.reshaped()) entry = static_cast<std::int64_t>(random()) * 0x1p-63;
  return matrix;
}

Vector short_decimals(const Eigen::VectorXd& values, int digits) {
  Vector result(values.size());
  if (!values.allFinite() || values.isZero(0)) return result;
  const Rational place = decimal_power(decimal_exponent(values.cwiseAbs().maxCoeff()) + 1 - digits);
  for (Eigen::Index j = 0; j < values.size(); ++j) {
    result[j] = nearest_multiple(values[j], place);
  }
  return result;
}

}  // namespace hullproof
