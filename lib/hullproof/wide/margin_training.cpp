// Adam on a squared hinge loss, over layers with orthonormal rows or columns and a read-out of unit
// normals, so that a score is a distance. The hinge starts far out, where it shapes the boundary
// among all points, and closes in on the smallest margin. Only points within it cost a step.
#include "hullproof/wide/margin_training.hpp"

#include <fmt/format.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace hullproof {
namespace {

using Floats = Eigen::MatrixXf;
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

/// Numbers to tune, with Adam's running moments.
struct Tuned {
  Floats value, mean = {}, square = {};

  void step(const Floats& gradient, float rate) {
    if (mean.size() == 0) {
      mean = Floats::Zero(value.rows(), value.cols());
      square = Floats::Constant(value.rows(), value.cols(), gradient.cwiseAbs2().mean());
    }
    // The small terms keep the moments of an idle unit out of the slow subnormal range.
    mean = 0.9F * mean.array() + 0.1F * gradient.array() + 1e-20F;
    square = 0.99F * square.array() + 0.01F * gradient.array().square() + 1e-18F;
    value.array() -= rate * mean.array() * square.array().rsqrt();
  }
};

/// The points along their principal axes, with the usual gap as the unit of length.
struct Axes {
  explicit Axes(const TrainingSet& set) : centre(set.points.rowwise().mean()) {
    // Later axes of images hold little but noise, and each costs as much as the first.
    constexpr Index most_axes = 192;
    const Eigen::MatrixXd centred = (set.points.colwise() - centre) / set.usual_gap;
    const Index kept = std::min({centred.rows(), centred.cols(), most_axes});
    if (centred.rows() <= centred.cols()) {
      const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(centred * centred.transpose());
      directions = solver.eigenvectors().rightCols(kept).transpose();
    } else {
      const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(centred.transpose() * centred);
      // The centred points span one dimension less than their number.
      const Index rank =
          (solver.eigenvalues().array() > 1e-12 * solver.eigenvalues().sum()).count();
      directions = (centred * solver.eigenvectors().rightCols(std::min(kept, rank))).transpose();
      directions.rowwise().normalize();
    }
    points = (directions * centred).cast<float>();
  }

  Eigen::VectorXd centre;
  Eigen::MatrixXd directions;
  Floats points;
};

class Trainee {
 public:
  Trainee(const Floats& points, Index units, Index outputs, std::mt19937_64& random) {
    // A long axis starts shrunk, or it would drown the others.
    const Eigen::ArrayXf spread = points.rowwise().norm() / std::sqrt(1.0F * points.cols());
    log_gains_.value = (float(1) / spread.max(1e-9F)).log().min(0);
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
      forward(points(Eigen::all, chosen));
      biases_[k].value = -levels_[k].diagonal();
    }
  }

  /// The scores: a row for each output.
  const Floats& forward(const Floats& points) {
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

  /// One step against the loss's slopes in the last scores. `reach` is the size of the points.
  void learn(Floats slopes, float rate, float reach) {
    for (int k = 2; k >= 0; --k) {
      Floats& w = weights_[k].value;
      Floats gradient = slopes * inputs_[k].transpose();
      const float own_rate = rate / std::sqrt(1.0F * std::max(w.rows(), w.cols()));
      biases_[k].step(slopes.rowwise().sum(), own_rate * reach * float(1));
      if (k > 0) {
        slopes = through_rectifiers(w.transpose() * slopes, levels_[k - 1]);
      } else {
        log_gains_.step(gradient.cwiseProduct(w).colwise().sum().transpose(), rate * float(0.1));
        log_gains_.value = log_gains_.value.cwiseMin(0);
      }
      if (k == 2) {
        gradient -= gradient.cwiseProduct(w).rowwise().sum().asDiagonal() * w;
      } else if (float(1)) {
        keep_tangent(w, gradient);
      }
      weights_[k].step(gradient, own_rate);
      k == 2 ? w.rowwise().normalize() : straighten(w);
    }
  }

  TrainedLayers layers() const {
    TrainedLayers layers;
    for (std::size_t k = 0; k < 3; ++k)
      layers[k] = {weights_[k].value.cast<double>(), biases_[k].value.cast<double>()};
    layers[0].weights *= gains().cast<double>().asDiagonal();
    return layers;
  }

  Eigen::VectorXf gains() const { return log_gains_.value.array().exp(); }

 private:
  static Floats through_rectifiers(const Floats& slopes, const Floats& levels) {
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

  /// Of the axes, before the first layer. No gain is above 1.
  Tuned log_gains_;
  std::array<Tuned, 3> weights_, biases_;
  std::array<Floats, 3> inputs_, levels_;
};

class MarginTraining {
 public:
  MarginTraining(const TrainingSet& set, const Floats& points, std::uint64_t seed)
      : points_(points),
        limit_(static_cast<float>(set.least_gap / set.usual_gap)),
        signs_(Floats::Constant(set.classes == 2 ? 1 : set.classes, points.cols(), -1)),
        random_(seed),
        trainee_(points, units(), signs_.rows(), random_) {
    for (Index i = 0; i < points.cols(); ++i) {
      if (set.labels[i] < signs_.rows()) signs_(set.labels[i], i) = 1;
    }
  }

  std::optional<TrainedLayers> run(double effort, const Budget& budget) {
    const Index batch = std::min<Index>(points_.cols(), float(2) * units());
    // A survey of all points then costs at most a third of the steps between two.
    const Index steps_a_round = std::max<Index>(10, points_.cols() / batch);
    const double rounds = std::max(effort, 0.1) * float(6000) / steps_a_round;
    const auto start = Budget::Clock::now();
    for (double round = 0, done = 0; !budget.exhausted(); ++round) {
      survey();
      done = round / rounds;
      if (budget.deadline) {
        const std::chrono::duration<double> allowed = *budget.deadline - start;
        done = std::max(done, (Budget::Clock::now() - start) / allowed);
      }
      if (done >= 1 || best_margin_ > 0.98F * limit_) break;
      budget.progress(fmt::format("widening the margin: {:.0f}% of the limit",
                                  100 * std::max(best_margin_, 0.0F) / limit_));
      const float first = float(0.5);
      const float last = float(0.05) * std::max(best_margin_, float(0.1) * limit_);
      const float beyond = first * std::pow(last / first, std::pow(done, float(1)));
      const float hinge = std::max(margin_ / 2, 0.0F) + beyond;
      const float rate =
          float(0.1) * std::pow(beyond / first, float(0.5)) * std::min(1.0, float(3) * (1 - done));
      train(hinge, rate, batch, steps_a_round);
    }
    return std::move(best_);
  }

 private:
  /// More points have more boundary to follow. A step's time grows with the cube of this.
  Index units() const {
    const auto wanted = std::max<Index>(points_.rows(), std::lround(2 * std::sqrt(points_.cols())));
    return std::clamp<Index>((wanted + 15) / 16 * 16, 48, 192);
  }

  /// Scores all points, and keeps the layers if their smallest margin is the widest so far.
  void survey() {
    // Few enough points for their values to stay in the cache.
    constexpr Index block = 512;
    Floats scores(signs_.rows(), signs_.cols());
    for (Index begin = 0; begin < points_.cols(); begin += block) {
      const Index count = std::min(block, points_.cols() - begin);
      scores.middleCols(begin, count) = trainee_.forward(points_.middleCols(begin, count));
    }
    nearest_ = scores.cwiseProduct(signs_).colwise().minCoeff();
    const Eigen::VectorXf own = (signs_.array() > 0).select(scores, HUGE_VALF).rowwise().minCoeff();
    const Eigen::VectorXf rest =
        (signs_.array() < 0).select(scores, -HUGE_VALF).rowwise().maxCoeff();
    margin_ = (own - rest).minCoeff();
    if (!(margin_ > best_margin_)) return;
    best_margin_ = margin_;
    best_ = trainee_.layers();
    (*best_)[2].bias -= ((own + rest) / 2).cast<double>();
  }

  void train(float hinge, float rate, Index batch, Index steps) {
    // The points within the hinge, and as many again that may enter it before the next survey.
    std::vector<Index> near(points_.cols());
    std::iota(near.begin(), near.end(), 0);
    std::ranges::stable_sort(near, {}, [&](Index point) { return nearest_[point]; });
    near.resize(
        std::clamp<Index>(float(2) * (nearest_.array() < hinge).count(), batch, near.size()));
    const float reach =
        (trainee_.gains().asDiagonal() * points_).norm() / std::sqrt(1.0F * points_.cols());
    auto next = near.end();
    for (Index step = 0; step < steps; ++step) {
      if (near.end() - next < batch) {
        std::ranges::shuffle(near, random_);
        next = near.begin();
      }
      const std::vector<Index> chosen(next, next + batch);
      next += batch;
      const Floats signs = signs_(Eigen::all, chosen);
      const Floats& scores = trainee_.forward(points_(Eigen::all, chosen));
      const Floats short_by = (hinge - scores.cwiseProduct(signs).array()).max(0);
      if (const float total = short_by.sum(); total > 0)
        trainee_.learn(short_by.cwiseProduct(signs) / -total, rate, reach);
    }
  }

  const Floats& points_;
  /// No margin is wider.
  float limit_;
  /// The sign that each output should have at each point.
  Floats signs_;
  std::mt19937_64 random_;
  Trainee trainee_;
  /// By point, at the last survey: its least score, taken with those signs.
  Eigen::RowVectorXf nearest_;
  float margin_ = 0;
  float best_margin_ = 0;
  std::optional<TrainedLayers> best_;
};

}  // namespace

std::optional<TrainedLayers> train_for_margin(const TrainingSet& set, double effort,
                                              const Budget& budget) {
  const Axes axes(set);
  std::optional<TrainedLayers> layers =
      MarginTraining(set, axes.points, budget.seed).run(effort, budget);
  if (!layers) return std::nullopt;
  for (TrainedLayer& layer : *layers) layer.bias *= set.usual_gap;
  TrainedLayer& first = layers->front();
  first.weights *= axes.directions;
  first.bias -= first.weights * axes.centre;
  return layers;
}

}  // namespace hullproof
