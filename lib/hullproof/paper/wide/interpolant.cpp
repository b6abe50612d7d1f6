#include "hullproof/paper/wide/interpolant.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace hullproof {
namespace {

using Eigen::Index;
using Neighbours = std::vector<std::vector<Index>>;

/// For each point, itself and then the nearest others.
Neighbours neighbours_among(const Floats& points) {
  Neighbours neighbours;
  std::vector<Index> order(points.cols());
  std::iota(order.begin(), order.end(), 0);
  const auto end = order.begin() + std::min<Index>(points.cols(), 40);
  for (Index i = 0; i < points.cols(); ++i) {
    Eigen::RowVectorXf squares = (points.colwise() - points.col(i)).colwise().squaredNorm();
    squares[i] = -1;
    std::ranges::partial_sort(order, end, {}, [&](Index j) { return squares[j]; });
    neighbours.emplace_back(order.begin(), end);
  }
  return neighbours;
}

/// Half of each score's lead over the best of the others.
Floats leads_of(const Floats& scores) {
  if (scores.rows() == 1) return scores;
  Floats leads(scores.rows(), scores.cols());
  for (Index i = 0; i < scores.cols(); ++i) {
    Eigen::VectorXf own = scores.col(i);
    Index winner = 0;
    const float top = own.maxCoeff(&winner);
    leads.col(i) = own.array() - top;
    own[winner] = -HUGE_VALF;
    leads(winner, i) = top - own.maxCoeff();
  }
  return leads / 2;
}

class Interpolant {
 public:
  Interpolant(const Floats& points, const Floats& signs)
      : scales_(points.rowwise().norm().cwiseMax(1e-9F).cwiseInverse()),
        rows_((scales_.asDiagonal() * points).transpose()) {
    Floats kernel(points.cols(), points.cols());
    for (Index i = 0; i < points.cols(); ++i) kernel.col(i) = distances_from(points.col(i));
    width_ = 0.3F * kernel.mean();
    kernel = (kernel.array() / -width_).exp();
    // Points may be repeated.
    kernel.diagonal().array() += 1e-4F;
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(kernel.rows(), kernel.rows());
    const Eigen::MatrixXd inverse = kernel.cast<double>().llt().solve(identity);
    weights_ = (signs.cast<double>() * inverse).cast<float>();
    left_out = signs - weights_ * inverse.diagonal().cwiseInverse().cast<float>().asDiagonal();
  }

  Eigen::VectorXf at(const Eigen::VectorXf& input) const {
    return weights_ * (distances_from(input).array() / -width_).exp().matrix();
  }

  /// At each point, the interpolant of the others.
  Floats left_out;

 private:
  Eigen::VectorXf distances_from(const Eigen::VectorXf& input) const {
    Eigen::ArrayXf sums = Eigen::ArrayXf::Zero(rows_.rows());
    for (Index j = 0; j < input.size(); ++j)
      sums += (rows_.col(j).array() - scales_[j] * input[j]).abs();
    return sums;
  }

  Eigen::VectorXf scales_;
  Floats rows_;
  float width_ = 0;
  Floats weights_;
};

}  // namespace

std::optional<GuessedInputs> guess_between(const Floats& points, const Floats& signs,
                                           const Budget& budget) {
  budget.poll();
  const Neighbours neighbours = neighbours_among(points);
  const Interpolant interpolant(points, signs);
  Index advantage =
      (leads_of(interpolant.left_out).cwiseProduct(signs).array() > 0).colwise().all().count();
  for (Index i = 0; i < points.cols(); ++i)
    advantage -= signs.col(neighbours[i][1]) == signs.col(i) ? 1 : 0;
  if (advantage <= 0) return std::nullopt;

  constexpr Index count = 20'000;
  Floats inputs(points.rows(), count);
  Floats scores(signs.rows(), count);
  std::mt19937_64 random(budget.seed);
  std::uniform_real_distribution<float> inwards(0, 0.5);
  std::normal_distribution<float> sideways(0, 0.8F);
  for (Index k = 0; k < count; ++k) {
    budget.poll();
    const std::vector<Index>& near = neighbours[random() % neighbours.size()];
    const auto neighbour = [&] { return points.col(near[random() % near.size()]); };
    Eigen::VectorXf input = points.col(near[0]);
    for (int round = 0; round < 2; ++round) {
      const auto first = neighbour();
      const auto second = neighbour();
      const auto third = neighbour();
      input += inwards(random) * (first - points.col(near[0]));
      input += sideways(random) * (second - third);
    }
    inputs.col(k) = input;
    scores.col(k) = interpolant.at(input);
  }
  return GuessedInputs{std::move(inputs), leads_of(scores)};
}

}  // namespace hullproof
