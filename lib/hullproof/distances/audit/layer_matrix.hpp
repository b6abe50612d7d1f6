// Dense layers in doubles, for linear algebra on their matrices. Each is scaled by a power of two,
// so that weights of any magnitude stay in range; a rectifier commutes with that.
#pragma once

#include <Eigen/Core>
#include <random>

#include "hullproof/distances/audit/scaled_matrix.hpp"

namespace hullproof {

/// The matrix is near values · 2^exponent.
struct FloatMatrix {
  Eigen::MatrixXd values;
  long exponent = 0;
};

FloatMatrix float_matrix(const ScaledMatrix& a);

struct LayerMatrix {
  /// Both signs of a bidirectional layer, divided by 2^exponent.
  Eigen::MatrixXd weights;
  long exponent = 0;
  /// Divided by the powers of two of this layer and of all before it.
  Eigen::VectorXd bias;
  /// The activation's slope below zero: 1 if it is linear.
  double slope = 1;
  bool linear = true;
};

std::vector<LayerMatrix> layer_matrices(const Network& network);

/// The least and the largest eigenvalue of a symmetric matrix.
std::pair<double, double> extreme_eigenvalues(const Eigen::MatrixXd& symmetric);
/// The matrix that turns a wanted change of Ax into a change of x that comes near it.
Eigen::MatrixXd damped_inverse(const Eigen::MatrixXd& a);
/// Scales each unit to weights of length 1, where it has any.
void normalise_units(LayerMatrix& layer);
/// Entries that are uniform between −1 and 1.
Eigen::MatrixXd random_matrix(Eigen::Index rows, Eigen::Index columns, std::mt19937_64& random);
/// Decimals with that many digits in the largest entry. Zero if an entry is not finite.
Vector short_decimals(const Eigen::VectorXd& values, int digits);

}  // namespace hullproof
