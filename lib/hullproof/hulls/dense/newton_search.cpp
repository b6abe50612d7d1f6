// Newton's method on the squared hinge loss, Σ max(0, 1 − margin)² + ridge · ‖plane‖², while the
// ridge falls towards 0. An active-set step moves one point at the cost of a pass over an n × n
// factor; a Newton step moves hundreds, in matrix products that run at the processor's full speed.
//
// If the sides are separable, the plane soon separates them. If not, the loss stays and the ridge
// term vanishes. Then the shortfalls 1 − margin of a least-squares fit weight the signed points so
// that they cancel, and a set of points on which none is negative is an overlap.
#include "hullproof/hulls/dense/newton_search.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <limits>
#include <optional>

namespace hullproof {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Σ aaᵀ + ridge · I over a changing set of signed points a, and its Cholesky factor.
class NormalMatrix {
 public:
  explicit NormalMatrix(const Sides& sides)
      : sides_(&sides), gram_(MatrixXd::Zero(sides.dimensions() + 1, sides.dimensions() + 1)) {}

  /// `members` is sorted. False if rounding errors defeat the factorisation.
  bool factor(const Rows& members, double ridge) {
    update(members, members_, 1);
    update(members_, members, -1);
    members_ = members;
    factor_.resizeLike(gram_);
    factor_.triangularView<Eigen::Lower>() = gram_;
    factor_.diagonal().array() += ridge;
    return Eigen::LLT<Eigen::Ref<MatrixXd>>(factor_).info() == Eigen::Success;
  }

  VectorXd solve(VectorXd right) const {
    factor_.triangularView<Eigen::Lower>().solveInPlace(right);
    factor_.transpose().triangularView<Eigen::Upper>().solveInPlace(right);
    return right;
  }

 private:
  void update(const Rows& from, const Rows& without, double sign) {
    // Enough columns for the matrix product to run at full speed.
    constexpr std::size_t block = 256;
    Rows changed;
    std::ranges::set_difference(from, without, std::back_inserter(changed));
    for (std::size_t start = 0; start < changed.size(); start += block) {
      const std::size_t count = std::min(block, changed.size() - start);
      points_.resize(gram_.rows(), block);
      for (std::size_t k = 0; k < count; ++k)
        sides_->load_signed(changed[start + k], &points_(0, k));
      gram_.selfadjointView<Eigen::Lower>().rankUpdate(points_.leftCols(count), sign);
    }
  }

  const Sides* sides_;
  MatrixXd gram_;
  MatrixXd factor_;
  MatrixXd points_;
  Rows members_;
};

/// The products that Newton's method takes with some of the points. `positions` is sorted.
class Subset {
 public:
  Subset(const Sides& all, const Rows& positions) : some_(all, positions) {}

  VectorXd margins(const VectorXd& plane) const {
    VectorXd result(some_.sides().size());
    some_.sides().margins(plane.data(), result.data());
    return result;
  }

  /// Σ weight · signed point.
  VectorXd sum(VectorXd weights) const {
    const auto [cloud, first, second] = some_.sides();
    weights.tail(second.size()) *= -1;
    VectorXd result = VectorXd::Zero(cloud.dimensions() + 1);
    cloud.accumulate(first, weights.data(), result.data());
    cloud.accumulate(second, weights.data() + first.size(), result.data());
    result[cloud.dimensions()] = weights.sum();
    return result;
  }

 private:
  SomeSides some_;
};

/// The step that minimises the loss along a line: Newton's method on its piecewise linear slope.
double line_search(const VectorXd& shortfalls, const VectorXd& rates, double ridge_slope,
                   double ridge_curvature) {
  double step = 1;
  double low = 0;
  double high = std::numeric_limits<double>::infinity();
  // Bisection alone would reach the six digits below in 20 rounds. The next step corrects the rest.
  for (int round = 0; round < 30; ++round) {
    double slope = ridge_slope + step * ridge_curvature;
    double curvature = ridge_curvature;
    for (Eigen::Index k = 0; k < rates.size(); ++k) {
      const double shortfall = shortfalls[k] - step * rates[k];
      if (shortfall <= 0) continue;
      slope -= shortfall * rates[k];
      curvature += rates[k] * rates[k];
    }
    if (!(std::abs(slope) > 1e-6 * curvature * step)) break;
    (slope < 0 ? low : high) = step;
    step -= slope / curvature;
    if (!(low < step && step < high)) step = (low + high) / 2;
  }
  return step;
}

/// 1 − margin under the plane that fits the margin 1 best, by conjugate gradients. The factor alone
/// misses directions weaker than its ridge, and sparse data such as pixels has some.
VectorXd least_squares_shortfalls(const Subset& subset, const NormalMatrix& normal,
                                  std::size_t count) {
  VectorXd shortfalls = VectorXd::Ones(count);
  VectorXd direction;
  double last_gain = 0;
  // Each step takes up one weak direction. If more remain, the exact test refuses the proposal.
  for (int step = 0; step < 20; ++step) {
    const VectorXd pull = subset.sum(shortfalls);
    const VectorXd newton = normal.solve(pull);
    const double gain = newton.dot(pull);
    // The shortfalls are of size 1, so a smaller gain is rounding.
    if (!(gain > 1e-15)) break;
    direction = step == 0 ? newton : newton + gain / last_gain * direction;
    last_gain = gain;
    const VectorXd rates = subset.margins(direction);
    shortfalls -= rates.dot(shortfalls) / rates.squaredNorm() * rates;
    // Points will be dropped anyway, so precision is not needed yet.
    if (shortfalls.minCoeff() < -0.01) break;
  }
  return shortfalls;
}

class Newton {
 public:
  Newton(const Sides& sides, const Budget& budget)
      : sides_(sides),
        budget_(budget),
        normal_(sides),
        margins_(sides.size()),
        plane_(VectorXd::Zero(sides.dimensions() + 1)) {}

  Proposal run() {
    admit_sample();
    double probed_at = std::numeric_limits<double>::infinity();
    // The ridge reaches its floor in 13 cuts, of a few rounds each; past this, the search is
    // cycling.
    for (int round = 0; round < 200; ++round) {
      budget_.poll();
      if (!normal_.factor(near_, ridge_)) break;
      const double before = loss_ + penalty();
      const double step = descend();
      sides_.margins(plane_.data(), margins_.data());
      // Margins aim at 1. A thousandth of that is far above rounding, and leaves room to shorten
      // the weights.
      if (sides_.gap(margins_) > 1e-3) return proposal(Proposal::Kind::plane);
      const double kept = (loss_ + penalty()) / before;
      // This ridge has given what it can: no progress, or little from a step that was not cut
      // short.
      if (kept > 0.9999 || (kept > 0.7 && step > 0.3)) {
        // A loss that the ridge no longer explains suggests an overlap. A probe costs several
        // factorisations, so it waits for the ridge to fall tenfold.
        if (loss_ > 20 * penalty() && ridge_ < probed_at / 10) {
          if (std::optional<Proposal> overlap = probe()) return *overlap;
          // The capacity grows by 40% whenever it is 80% used, so it is seldom changed.
          if (5 * active_.size() > 4 * capacity_) {
            // More points make an overlap easier to find than a smaller ridge does.
            capacity_ += capacity_ * 2 / 5;
            admit_violators();
            continue;
          }
          probed_at = ridge_;
        }
        if (ridge_ <= least_ridge_) break;
        // Small enough a cut that the last plane is a good start for the next ridge.
        ridge_ /= 5;
      }
      admit_violators();
    }
    return proposal(Proposal::Kind::stalled);
  }

 private:
  double penalty() const { return ridge_ * plane_.squaredNorm(); }

  void admit_sample() {
    const auto spread = [&](std::size_t start, std::size_t size) {
      const std::size_t count = std::min<std::size_t>(size, plane_.size() / 2);
      for (std::size_t k = 0; k < count; ++k) admitted_.push_back(start + k * size / count);
    };
    spread(0, sides_.first.size());
    spread(sides_.first.size(), sides_.second.size());
    VectorXd point(plane_.size());
    double squares = 0;
    for (const std::uint32_t k : admitted_) {
      sides_.load_signed(k, point.data());
      squares += point.squaredNorm();
    }
    // The ridge starts at a tenth of a point's squared length. Its floor keeps the normal matrix,
    // whose condition is the square of the points', within the digits of a double.
    ridge_ = 0.1 * squares / admitted_.size();
    least_ridge_ = 1e-9 * ridge_;
    find_active(VectorXd::Ones(admitted_.size()));
  }

  void admit_violators() {
    std::vector<double> outside = margins_;
    for (const std::uint32_t k : admitted_) outside[k] = 1;
    if (active_.size() < capacity_) {
      const Rows worst = smallest_below(outside, 1, capacity_ - active_.size());
      admitted_.insert(admitted_.end(), worst.begin(), worst.end());
      std::ranges::sort(admitted_);
    }
    VectorXd shortfalls(admitted_.size());
    for (std::size_t k = 0; k < admitted_.size(); ++k) shortfalls[k] = 1 - margins_[admitted_[k]];
    find_active(shortfalls);
  }

  void find_active(const VectorXd& shortfalls) {
    shortfalls_ = shortfalls;
    active_.clear();
    pulls_.clear();
    near_.clear();
    for (std::size_t k = 0; k < admitted_.size(); ++k) {
      // Within 2% of the margin counts as almost active.
      if (shortfalls[k] > -0.02) near_.push_back(admitted_[k]);
      if (shortfalls[k] <= 0) continue;
      active_.push_back(admitted_[k]);
      pulls_.push_back(shortfalls[k]);
    }
    loss_ = shortfalls.cwiseMax(0).squaredNorm();
  }

  /// A Newton step, then conjugate-gradient steps on the same factor. Returns the first's length.
  double descend() {
    const Subset admitted(sides_, admitted_);
    VectorXd direction = VectorXd::Zero(plane_.size());
    VectorXd last_pull = direction;
    double last_gain = 1;
    double first_step = 0;
    // These cost products with vectors, far less than a new factor, but the factor soon goes stale.
    for (int k = 0; k < 3; ++k) {
      const VectorXd pull =
          Subset(sides_, active_).sum(VectorXd::Map(pulls_.data(), pulls_.size())) -
          ridge_ * plane_;
      const VectorXd newton = normal_.solve(pull);
      if (!(newton.dot(pull) > 0)) break;
      direction = newton + std::max(0.0, newton.dot(pull - last_pull) / last_gain) * direction;
      last_pull = pull;
      last_gain = newton.dot(pull);
      const VectorXd rates = admitted.margins(direction);
      const double step = line_search(shortfalls_, rates, ridge_ * plane_.dot(direction),
                                      ridge_ * direction.squaredNorm());
      plane_ += step * direction;
      find_active(shortfalls_ - step * rates);
      if (k == 0) first_step = step;
    }
    return first_step;
  }

  /// Fits the active points with almost no ridge, and drops those with no shortfall, until none
  /// is negative or nothing is left.
  std::optional<Proposal> probe() const {
    // Against shortfalls of size 1, this is what the ridge leaves on a point that is fitted
    // exactly.
    constexpr double negligible = 1e-6;
    NormalMatrix normal = normal_;
    for (Rows members = active_; !members.empty();) {
      budget_.poll();
      if (!normal.factor(members, least_ridge_ / 10)) break;
      const VectorXd shortfalls =
          least_squares_shortfalls(Subset(sides_, members), normal, members.size());
      // An exact fit s has |s|² = Σ s, which is above 1 unless s = 0.
      if (!(shortfalls.squaredNorm() > 0.5)) break;
      Proposal overlap{Proposal::Kind::overlap, {plane_.begin(), plane_.end()}, {}, {}};
      for (std::size_t k = 0; k < members.size(); ++k) {
        if (shortfalls[k] <= negligible) continue;
        overlap.support.push_back(members[k]);
        overlap.weights.push_back(shortfalls[k]);
      }
      if (shortfalls.minCoeff() > -negligible) return overlap;
      members = overlap.support;
    }
    return std::nullopt;
  }

  Proposal proposal(Proposal::Kind kind) const {
    return {kind, {plane_.begin(), plane_.end()}, active_, pulls_};
  }

  const Sides& sides_;
  const Budget& budget_;
  NormalMatrix normal_;
  std::vector<double> margins_;
  VectorXd plane_;
  double ridge_ = 0;
  double least_ridge_ = 0;
  double loss_ = 0;
  /// The loss covers only admitted points, with about this many active: enough for an overlap, and
  /// few enough to keep the matrix products small.
  std::size_t capacity_ = 5 * plane_.size() / 2 + 16;
  /// Sorted positions, and 1 − margin of each.
  Rows admitted_;
  VectorXd shortfalls_;
  /// The admitted points whose shortfall is positive, and those shortfalls.
  Rows active_;
  std::vector<double> pulls_;
  /// These and the points that are almost active, which would otherwise cut every step short.
  Rows near_;
};

}  // namespace

bool newton_pays(const Sides& sides) {
  const std::size_t n = sides.dimensions();
  // Below 64 dimensions the active-set steps are cheap. Above 4,096 the n × n matrices pass 128 MB
  // each, and with fewer points than dimensions most of their work is wasted.
  return n >= 64 && n <= 4096 && sides.size() >= n;
}

Proposal newton_search(const Sides& sides, const Budget& budget) {
  return Newton(sides, budget).run();
}

}  // namespace hullproof
