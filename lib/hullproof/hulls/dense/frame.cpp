#include "hullproof/hulls/dense/frame.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <utility>

namespace hullproof {

Frame::Frame(std::vector<double> centre, double scale)
    : centre_(std::move(centre)), scales_(centre_.size(), scale) {}

Frame::Frame(std::vector<double> centre, std::vector<double> scales)
    : centre_(std::move(centre)), scales_(std::move(scales)) {}

Frame Frame::whitening(const Sides& sides, const Rows& positions,
                       const std::vector<double>& weights) {
  const Eigen::Index n = sides.dimensions();
  Eigen::MatrixXd points(n, positions.size());
  for (std::size_t k = 0; k < positions.size(); ++k) {
    sides.cloud.load(sides.row(positions[k]), &points(0, k));
  }
  Eigen::VectorXd shares = Eigen::VectorXd::Map(weights.data(), weights.size());
  shares /= shares.sum();
  const Eigen::VectorXd mean = points * shares;
  points = (points.colwise() - mean) * shares.cwiseSqrt().asDiagonal();
  // The scale gives a typical point length 1, like the constant coordinate beside it.
  Frame frame({mean.begin(), mean.end()}, 1 / std::sqrt(n));
  frame.factor_.resize(n * n);
  Eigen::Map<Eigen::MatrixXd> covariance(frame.factor_.data(), n, n);
  covariance.selfadjointView<Eigen::Lower>().rankUpdate(points);
  // Well above the rounding of the sums, so that dependent columns still factor; the second term is
  // for points that are all the same.
  covariance.diagonal().array() += 1e-12 * covariance.trace() + 1e-30;
  if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(covariance).info() != Eigen::Success) {
    frame.factor_.clear();
  }
  return frame;
}

void Frame::enter(double* points, std::size_t count, std::size_t stride) const {
  const std::size_t n = centre_.size();
  for (double* point = points; point != points + count * stride; point += stride) {
#pragma omp simd
    for (std::size_t j = 0; j < n; ++j) point[j] = (point[j] - centre_[j]) * scales_[j];
  }
  if (factor_.empty() || count == 0) return;
  Eigen::Map<Eigen::MatrixXd> all(points, stride, count);
  Eigen::MatrixXd::Map(factor_.data(), n, n)
      .triangularView<Eigen::Lower>()
      .solveInPlace(all.topRows(n));
}

void Frame::leave(double* plane) const {
  const std::size_t n = centre_.size();
  if (!factor_.empty()) {
    Eigen::MatrixXd::Map(factor_.data(), n, n)
        .transpose()
        .triangularView<Eigen::Upper>()
        .solveInPlace(Eigen::VectorXd::Map(plane, n));
  }
  for (std::size_t j = 0; j < n; ++j) {
    plane[j] *= scales_[j];
    plane[n] -= plane[j] * centre_[j];
  }
}

}  // namespace hullproof
