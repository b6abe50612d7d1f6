#include "hullproof/paper/wide/trainee.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace hullproof {
namespace {

using Eigen::Index;

/// One Newton–Schulz step towards the nearest matrix with orthonormal rows or columns.
void straighten(Floats& w) {
  if (w.rows() < w.cols()) {
    const Floats gram = w * w.transpose();
    w = 1.5F * w - 0.5F * gram * w;
  } else {
    const Floats gram = w.transpose() * w;
    w = 1.5F * w - 0.5F * w * gram;
  }
}

/// Takes from a gradient the part that `straighten` would undo, which would mislead Adam's scales.
void keep_tangent(const Floats& w, Floats& gradient) {
  if (w.rows() < w.cols()) {
    const Floats product = gradient * w.transpose();
    gradient.noalias() -= Floats(0.5F * (product + product.transpose())) * w;
  } else {
    const Floats product = w.transpose() * gradient;
    gradient.noalias() -= w * Floats(0.5F * (product + product.transpose()));
  }
}

Floats through_rectifiers(const Floats& slopes, const Floats& levels) {
  const Index units = levels.rows();
  Floats before(units, levels.cols());
  for (Index i = 0; i < levels.cols(); ++i) {
    const float* level = &levels(0, i);
    const float* slope = &slopes(0, i);
    float* out = &before(0, i);
#pragma omp simd
    for (Index u = 0; u < units; ++u) {
      const float rising = slope[u];
      const float falling = -slope[units + u];
      out[u] = level[u] > 0 ? rising : falling;
    }
  }
  return before;
}

}  // namespace

void Trainee::Tuned::step(const Floats& gradient, float rate) {
  if (mean.size() == 0) {
    mean = Floats::Zero(value.rows(), value.cols());
    square = Floats::Constant(value.rows(), value.cols(), gradient.cwiseAbs2().mean());
  }
  // The small terms keep the moments of an idle unit out of the slow subnormal range.
  mean = 0.9F * mean.array() + 0.1F * gradient.array() + 1e-20F;
  square = 0.99F * square.array() + 0.01F * gradient.array().square() + 1e-18F;
  value.array() -= rate * mean.array() * square.array().rsqrt();
}

Trainee::Trainee(const Floats& points, Index units, Index outputs, std::mt19937_64& random) {
  // A long axis starts shrunk, or it would drown the others.
  const Eigen::ArrayXf spread = points.rowwise().norm() / std::sqrt(1.0F * points.cols());
  log_gains_.value = -spread.max(1).log();
  std::normal_distribution<float> normal;
  Index inputs = points.rows();
  for (std::size_t k = 0; k < 3; ++k) {
    Floats& w = weights_[k].value;
    w = Floats::NullaryExpr(k == 2 ? outputs : units, inputs, [&] { return normal(random); });
    biases_[k].value = Floats::Zero(w.rows(), 1);
    inputs = 2 * units;
    if (k == 2) break;
    w /= w.norm();
    // Each step makes a small singular value half as large again.
    for (int round = 0; round < 30; ++round) straighten(w);
  }
  weights_[2].value.rowwise().normalize();
  // Each unit starts with its kink at a point.
  for (std::size_t k = 0; k < 2; ++k) {
    std::vector<Index> chosen(units);
    for (Index& point : chosen) point = static_cast<Index>(random() % points.cols());
    scores(points(Eigen::all, chosen));
    biases_[k].value = -levels_[k].diagonal();
  }
}

const Floats& Trainee::scores(const Floats& points) {
  inputs_[0] = gains().asDiagonal() * points;
  for (std::size_t k = 0; k < 3; ++k) {
    Floats& level = levels_[k];
    level.noalias() = weights_[k].value * inputs_[k];
    level.colwise() += biases_[k].value.col(0);
    if (k == 2) break;
    inputs_[k + 1].resize(2 * level.rows(), level.cols());
    inputs_[k + 1].topRows(level.rows()) = level.cwiseMax(0);
    inputs_[k + 1].bottomRows(level.rows()) = (-level).cwiseMax(0);
  }
  return levels_[2];
}

void Trainee::learn(Floats slopes, float rate, float reach) {
  for (int k = 2; k >= 0; --k) {
    Floats& w = weights_[k].value;
    Floats gradient = slopes * inputs_[k].transpose();
    const float own_rate = rate / std::sqrt(1.0F * std::max(w.rows(), w.cols()));
    biases_[k].step(slopes.rowwise().sum(), own_rate * reach);
    if (k > 0) {
      slopes = through_rectifiers(w.transpose() * slopes, levels_[k - 1]);
    } else {
      log_gains_.step(gradient.cwiseProduct(w).colwise().sum().transpose(), rate / 10);
      log_gains_.value = log_gains_.value.cwiseMin(0);
    }
    if (k == 2) {
      gradient -= gradient.cwiseProduct(w).rowwise().sum().asDiagonal() * w;
    } else {
      keep_tangent(w, gradient);
    }
    weights_[k].step(gradient, own_rate);
    k == 2 ? w.rowwise().normalize() : straighten(w);
  }
}

float Trainee::reach(const Floats& points) const {
  return (gains().asDiagonal() * points).norm() / std::sqrt(1.0F * points.cols());
}

TrainedLayers Trainee::layers() const {
  TrainedLayers layers;
  for (std::size_t k = 0; k < 3; ++k)
    layers[k] = {weights_[k].value.cast<double>(), biases_[k].value.cast<double>()};
  layers[0].weights *= gains().cast<double>().asDiagonal();
  return layers;
}

}  // namespace hullproof
