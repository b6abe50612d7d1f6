#include "hullproof/hulls/errors/smooth_fit.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

namespace hullproof {
namespace {

double inner_product_of(const std::vector<double>& left, const std::vector<double>& right) {
  double sum = 0;
  leading_dots(left.data(), 1, right, &sum);
  return sum;
}

/// x −= factor · y.
void take_off(std::vector<double>& x, double factor, const std::vector<double>& y) {
  subtract_leading(y.data(), 1, &factor, x);
}

Frame fitting_frame(const Sides& sides) {
  const std::size_t n = sides.dimensions();
  if (sides.cloud.sparse() != nullptr || n > 4096 || sides.size() < 2 * n)
    return {std::vector<double>(n), 1};
  const std::size_t count = std::min(sides.size(), 16 * n + 4096);
  Rows sample;
  for (std::size_t k = 0; k < count; ++k) sample.push_back(k * sides.size() / count);
  return Frame::whitening(sides, sample, std::vector<double>(count, 1));
}

/// The last few steps, and what each did to the gradient.
class Curvature {
 public:
  void record(std::vector<double> step, std::vector<double> change) {
    const double product = inner_product_of(step, change);
    // Where the loss is concave, a step says nothing of use.
    if (!(product > 0)) return;
    if (pairs_.size() == 10) pairs_.pop_front();
    pairs_.push_back({std::move(step), std::move(change), product});
  }

  /// The gradient over the estimated Hessian, by Nocedal's two loops.
  std::vector<double> solve(std::vector<double> gradient) const {
    std::vector<double> factors(pairs_.size());
    for (std::size_t k = pairs_.size(); k-- > 0;) {
      factors[k] = inner_product_of(pairs_[k].step, gradient) / pairs_[k].product;
      take_off(gradient, factors[k], pairs_[k].change);
    }
    const double scale =
        pairs_.empty()
            ? 1 / std::sqrt(inner_product_of(gradient, gradient))
            : pairs_.back().product / inner_product_of(pairs_.back().change, pairs_.back().change);
    for (double& entry : gradient) entry *= scale;
    for (std::size_t k = 0; k < pairs_.size(); ++k) {
      const double back = inner_product_of(pairs_[k].change, gradient) / pairs_[k].product;
      take_off(gradient, back - factors[k], pairs_[k].step);
    }
    return gradient;
  }

 private:
  struct Pair {
    std::vector<double> step;
    std::vector<double> change;
    double product;
  };
  std::deque<Pair> pairs_;
};

}  // namespace

SmoothFit::SmoothFit(const Sides& sides, const Budget& budget)
    : sides_(sides),
      budget_(budget),
      frame_(fitting_frame(sides)),
      origin_(sides.dimensions() + 1) {
  frame_.enter(origin_.data(), 1, origin_.size());
}

std::vector<double> SmoothFit::plane(std::vector<double> weights) const {
  frame_.leave(weights.data());
  return weights;
}

double SmoothFit::value(Loss loss, double ridge, const std::vector<double>& weights,
                        std::vector<double>& gradient) const {
  budget_.poll();
  const std::size_t n = sides_.dimensions();
  std::vector<double> slopes(sides_.size());
  sides_.margins(plane(weights).data(), slopes.data());
  double sum = 0;
  for (std::size_t k = 0; k < slopes.size(); ++k) {
    const double margin = slopes[k];
    // Beyond this the tail is lost in the sum, and further out it would be subnormal and slow.
    const double tail = std::abs(margin) < 36 ? std::exp(-std::abs(margin)) : 0;
    const double miss = (margin > 0 ? tail : 1) / (1 + tail);
    sum += loss == Loss::logistic ? std::max(0.0, -margin) + std::log1p(tail) : miss;
    slopes[k] = -sides_.sign(k) * (loss == Loss::logistic ? miss : miss * (1 - miss));
  }
  gradient.assign(n + 1, 0);
  sides_.cloud.accumulate(sides_.first, slopes.data(), gradient.data());
  sides_.cloud.accumulate(sides_.second, slopes.data() + sides_.first.size(), gradient.data());
  // The frame is affine, and moves a sum of points as if their weights added up to 1.
  const double total = std::accumulate(slopes.begin(), slopes.end(), 0.0);
  frame_.enter(gradient.data(), 1, n + 1);
  take_off(gradient, 1 - total, origin_);
  gradient[n] = total;
  for (std::size_t j = 0; j < n; ++j) {
    sum += ridge * weights[j] * weights[j] / 2;
    gradient[j] += ridge * weights[j];
  }
  return sum;
}

void SmoothFit::descend(Loss loss, double ridge, std::vector<double>& weights) const {
  Curvature curvature;
  std::vector<double> gradient;
  std::vector<double> next_gradient;
  double height = value(loss, ridge, weights, gradient);
  for (int step = 0; step < 40; ++step) {
    const std::vector<double> direction = curvature.solve(gradient);
    const double slope = inner_product_of(direction, gradient);
    if (!(slope > 1e-7 * height)) return;
    std::vector<double> next;
    double next_height = 0;
    for (double length = 1;; length /= 4) {
      if (length < 1e-6) return;
      next = weights;
      take_off(next, length, direction);
      next_height = value(loss, ridge, next, next_gradient);
      if (next_height <= height - 1e-4 * length * slope) break;
    }
    take_off(weights, 1, next);
    take_off(gradient, 1, next_gradient);
    curvature.record(std::exchange(weights, next), std::exchange(gradient, next_gradient));
    height = next_height;
  }
}

}  // namespace hullproof
