// Each question asks for the least t with t · ‖θ‖² + F(θ, w) + Σ λ (w² − limit(θ, w)²) ≥ 0. That t
// is the largest eigenvalue of a Schur complement, and is convex in λ. At the best λ, each w is as
// large as its limit in the worst directions, so each step scales λ by their quotient.
#include "hullproof/regions/pairs/multipliers.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <cmath>

namespace hullproof {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

class MultiplierSearch {
 public:
  /// `limits` has a row for each w. Each limit counts as at least `floors` in the steps.
  MultiplierSearch(MatrixXd fixed, MatrixXd limits, VectorXd floors)
      : fixed_(std::move(fixed)), limits_(std::move(limits)), floors_(std::move(floors)) {}

  struct Trial {
    VectorXd weights;
    double level = INFINITY;
    /// By w: the logarithm of its square over that of its limit.
    VectorXd excess = {};
  };

  Trial at(VectorXd weights, double sharpness) const {
    const Index k = limits_.rows();
    const Index r = fixed_.rows() - k;
    Trial trial{std::move(weights)};
    MatrixXd form = fixed_;
    form.noalias() -= limits_.transpose() * trial.weights.asDiagonal() * limits_;
    form.diagonal().tail(k) += trial.weights;
    const Eigen::LLT<MatrixXd> factor(form.bottomRightCorner(k, k));
    if (factor.info() != Eigen::Success || !form.allFinite()) return trial;
    const MatrixXd response = -factor.solve(form.bottomLeftCorner(k, r));
    const MatrixXd rest = -form.topLeftCorner(r, r) - form.topRightCorner(r, k) * response;
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solved(
        rest, sharpness > 0 ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
    if (solved.info() != Eigen::Success) return trial;
    trial.level = solved.eigenvalues()[r - 1];
    if (sharpness == 0) return trial;
    const VectorXd shares = ((solved.eigenvalues().array() - trial.level) *
                             (sharpness / (std::abs(trial.level) + 1e-300)))
                                .max(-60)
                                .exp();
    const MatrixXd w = response * solved.eigenvectors();
    const MatrixXd limit = limits_.leftCols(r) * solved.eigenvectors() + limits_.rightCols(k) * w;
    trial.excess = ((w.cwiseAbs2() * shares).array() + 1e-300).log() -
                   ((limit.cwiseAbs2() * shares + floors_.cwiseAbs2()).array() + 1e-300).log();
    return trial;
  }

  Trial best(double enough, const Budget& budget) const {
    const Index k = limits_.rows();
    double sharpness = 12;
    Trial found = start(sharpness, budget);
    const int steps = fixed_.rows() > 600 ? 8 : 40;
    for (auto [step, stride] = std::pair(0, 0.35); step < steps && k > 0 && stride > 0.01; ++step) {
      if (!std::isfinite(found.level) || found.level <= enough || budget.exhausted()) break;
      const VectorXd factors = (stride * found.excess.array()).min(1.5).max(-1.5).exp();
      Trial next = at(found.weights.cwiseProduct(factors), sharpness);
      const double gain = (found.level - next.level) / std::abs(found.level);
      stride *= gain > 0 ? 1.1 : 0.5;
      sharpness *= gain > 1e-2 ? 1 : 1.5;
      if (gain > 0) found = std::move(next);
      if (gain > 0 && gain < 2e-4) break;
    }
    return found;
  }

 private:
  /// own + reads · own + reads² · own + …, which ends, since no limit reads its own variable.
  static VectorXd summed(const VectorXd& own, const MatrixXd& reads) {
    VectorXd sums = own;
    for (VectorXd before; sums.allFinite() && (before.size() == 0 || before != sums);) {
      before = sums;
      sums = own + reads * before;
    }
    return sums;
  }

  /// With a share above 1, these weights prove what the triangle inequality does, by Schur's test.
  /// Terms mostly cancel, so a smaller share is better as long as it proves anything.
  Trial start(double sharpness, const Budget& budget) const {
    const Index k = limits_.rows();
    if (k == 0) return at({}, 0);
    const Index r = fixed_.rows() - k;
    const VectorXd own = fixed_.diagonal().tail(k).cwiseAbs().cwiseSqrt().array() + 1e-100;
    const VectorXd direct = (limits_.leftCols(r).rowwise().norm() + floors_).array() + 1e-100;
    Trial best;
    for (double share = 1.05; share > 0.1 && !budget.exhausted(); share /= 2) {
      const MatrixXd reads = share * limits_.rightCols(k).cwiseAbs();
      const VectorXd sizes = summed(direct, reads);
      const VectorXd costs = summed(own, reads.transpose());
      const double whole = std::sqrt(fixed_.topLeftCorner(r, r).norm()) + share * own.dot(sizes);
      Trial trial = at(whole * costs.cwiseQuotient(sizes), sharpness);
      if (!(trial.level < best.level)) break;
      best = std::move(trial);
    }
    return best;
  }

  MatrixXd fixed_, limits_;
  VectorXd floors_;
};

VectorXd with_twelve_bits(const VectorXd& values) {
  return values.unaryExpr([](double value) {
    int exponent = 0;
    const double digits = std::frexp(value, &exponent);
    return std::ldexp(std::round(digits * 4096), exponent - 12);
  });
}

/// Whether the checker will find the sum of squares positive, in its scaled variables.
bool is_accepted(const MatrixXd& inputs, const MatrixXd& rows, const VectorXd& errors,
                 const VectorXd& multipliers, double sign, double bound) {
  const Index k = multipliers.size();
  const Index m = rows.rows() - k;
  VectorXd factors(m + k);
  factors << VectorXd::Constant(m, 1 / std::sqrt(bound)), multipliers;
  MatrixXd scaled = factors.asDiagonal() * rows;
  scaled.rightCols(k) *= multipliers.cwiseInverse().asDiagonal();
  MatrixXd form = -sign * scaled.topRows(m).transpose() * scaled.topRows(m) -
                  scaled.bottomRows(k).transpose() * scaled.bottomRows(k);
  form.topLeftCorner(inputs.cols(), inputs.cols()) += sign * inputs.transpose() * inputs;
  form.diagonal().tail(k).array() += 1;
  const double length = std::sqrt(scaled.squaredNorm() + inputs.squaredNorm() + k);
  const double error = factors.cwiseProduct(errors).norm() +
                       0x1p-44 * length * form.rows() * (m + k + inputs.rows());
  form.diagonal().array() -= (2 * length + error) * error;
  return form.allFinite() && error < 0.5 && form.llt().info() == Eigen::Success;
}

}  // namespace

// The norm of a matrix is that of its transpose, whose variables are the rows.
std::optional<SquaresBound> most_stretch(const ChangeModel& model, double enough,
                                         const Budget& budget) {
  const Index k = model.loose();
  const Index m = model.changes();
  MatrixXd gram = model.on_inputs * model.on_inputs.transpose();
  // These keep a multiplier from magnifying the error of its row, or of its column.
  gram.diagonal() += 100 * model.errors.cwiseAbs2();
  const VectorXd floors =
      10 * model.errors.head(m).norm() * (model.reaches.array() + 1e-100).inverse();
  // The checker's errors make all of the model count for a little more.
  const auto search_with = [&](double error) {
    return MultiplierSearch(-gram / std::pow(1 - error, 2),
                            model.on_loose.transpose() / (1 - error), floors);
  };
  for (double assumed = k == 0 ? 0 : 0.002; assumed < 0.5;) {
    const auto found = search_with(assumed).best(enough * 0.999, budget);
    if (!std::isfinite(found.level)) break;
    const VectorXd multipliers = with_twelve_bits(found.weights.cwiseSqrt().cwiseInverse());
    const double error = std::hypot(model.errors.head(m).norm() / std::sqrt(found.level),
                                    multipliers.cwiseProduct(model.errors.tail(k)).norm()) +
                         1e-8;
    if (!(error < 0.5)) break;
    const double level = search_with(error).at(multipliers.cwiseAbs2().cwiseInverse(), 0).level;
    if (level < 1.5 * found.level || (k == 0 && std::isfinite(level)))
      return SquaresBound{level, {multipliers.begin(), multipliers.end()}};
    assumed = std::max(1.5 * error, 2 * assumed);
  }
  return std::nullopt;
}

std::optional<SquaresBound> bound_squares(const ChangeModel& model, bool is_most,
                                          const std::optional<MatrixXd>& span,
                                          const Budget& budget) {
  const Index k = model.loose();
  const Index m = model.changes();
  const double sign = is_most ? 1 : -1;
  const MatrixXd inputs =
      span.value_or(MatrixXd::Identity(model.on_inputs.cols(), model.on_inputs.cols()));
  const Index r = inputs.cols();
  const Eigen::LLT<MatrixXd> metric(inputs.transpose() * inputs);
  if (r == 0 || metric.info() != Eigen::Success) return std::nullopt;
  MatrixXd rows(m + k, r + k);
  rows << model.on_inputs * inputs, model.on_loose;
  MatrixXd whitened = rows;
  whitened.leftCols(r) = metric.matrixL().solve(rows.leftCols(r).transpose()).transpose();
  MatrixXd fixed = -sign * whitened.topRows(m).transpose() * whitened.topRows(m);
  // A variable on which nothing depends still needs a weight.
  fixed.diagonal().tail(k).array() -= 1e-6 * fixed.diagonal().cwiseAbs().mean();
  const auto found = MultiplierSearch(fixed, whitened.bottomRows(k), 100 * model.errors.tail(k))
                         .best(-HUGE_VAL, budget);
  const double best = sign * found.level;
  if (!std::isfinite(best) || best <= 0) return std::nullopt;
  const VectorXd errors = model.errors * (span ? inputs.norm() : 1);
  for (double loss = 0x1p-14; loss < 40; loss *= 4) {
    const double bound = best * std::pow(1 + loss, sign);
    const VectorXd multipliers =
        with_twelve_bits((found.weights * (1 + std::min(loss, 0.1)) / bound).cwiseSqrt());
    if (is_accepted(inputs, rows, errors, multipliers, sign, bound))
      return SquaresBound{bound, {multipliers.begin(), multipliers.end()}};
  }
  return std::nullopt;
}

}  // namespace hullproof
