// Wolfe's method for the nearest points of two hulls. It works on the dot products within a pool of
// points, so that its steps do not grow with the dimension, and it looks at all points only to
// refill the pool. Products square the condition, so it cannot find the exact support of columns in
// very different units; margin.cpp needs that, and uses the active-set search's QR factors instead.
#include "hullproof/hulls/margin/float_band.hpp"

#include <Eigen/Jacobi>
#include <algorithm>
#include <limits>
#include <numeric>

namespace hullproof {
namespace {

using Eigen::Index;

struct PoolPoint {
  std::uint32_t row;
  /// 0 for the first set, and 1 for the second.
  int side;
};

template <class Real>
class WolfePool {
  using Column = Eigen::VectorX<Real>;
  using Table = Eigen::MatrixX<Real>;

 public:
  WolfePool(const Cloud& points, std::uint32_t first, std::uint32_t second)
      : points_(points), origin_((point(first) + point(second)) / 2) {
    lift_ = (point(first) - origin_).squaredNorm();
    refill({{first, 0}, {second, 1}});
    works_ = admit(0) && admit(1);
    weights_.setOnes();
  }

  /// False once rounding errors have made the support dependent.
  bool works() const { return works_; }
  std::size_t support_size() const { return support_.size(); }
  /// The present point of the first hull, less that of the second.
  Eigen::VectorXd difference() const { return (columns_ * weights_).template cast<double>(); }

  void write_points(FloatBand& band) const {
    band.rows = {};
    band.weights = {};
    for (const Index k : support_) {
      band.rows[pool_[k].side].push_back(pool_[k].row);
      band.weights[pool_[k].side].push_back(static_cast<double>(weights_[k]));
    }
  }

  /// The pool becomes the support and these points.
  void refill(const std::vector<PoolPoint>& added) {
    const auto kept = static_cast<Index>(support_.size());
    const auto count = static_cast<Index>(added.size());
    std::vector<PoolPoint> pool;
    Table columns(points_.dimensions(), kept + count);
    for (const Index k : support_) {
      columns.col(static_cast<Index>(pool.size())) = columns_.col(k);
      pool.push_back(pool_[k]);
    }
    for (const PoolPoint& next : added) {
      columns.col(static_cast<Index>(pool.size())) =
          Real(next.side == 0 ? 1 : -1) * (point(next.row) - origin_);
      pool.push_back(next);
    }
    Table products(kept + count, kept + count);
    products.topLeftCorner(kept, kept) = products_(support_, support_);
    products.rightCols(count).noalias() = columns.transpose() * columns.rightCols(count);
    products.bottomLeftCorner(count, kept) = products.topRightCorner(kept, count).transpose();
    Column weights = Column::Zero(kept + count);
    weights.head(kept) = weights_(support_);
    factor_.conservativeResize(kept + count, kept + count);
    halfway_.conservativeResize(kept + count, 2);
    std::iota(support_.begin(), support_.end(), 0);
    pool_ = std::move(pool);
    columns_ = std::move(columns);
    products_ = std::move(products);
    weights_ = std::move(weights);
  }

  /// Steps until no point of the pool lies within the band by more than this share of its width.
  void settle(double tolerance, const Budget& budget) {
    // Exact steps never return to a support, but rounded ones may.
    for (std::size_t step = 0; works_ && step < 4 * pool_.size(); ++step) {
      budget.poll();
      // Along the difference, the support of each side lies on one level.
      std::array<Real, 2> levels = {};
      for (const int side : {0, 1}) {
        const auto on_side = [&](Index k) { return pool_[k].side == side; };
        levels[side] = products_.col(*std::ranges::find_if(support_, on_side)).dot(weights_);
      }
      Real deepest = tolerance * (levels[0] + levels[1]);
      Index chosen = -1;
      for (Index k = 0; k < weights_.size(); ++k) {
        if (weights_[k] > 0) continue;
        const Real depth = levels[pool_[k].side] - products_.col(k).dot(weights_);
        if (depth <= deepest) continue;
        deepest = depth;
        chosen = k;
      }
      if (chosen < 0) return;
      works_ = admit(chosen);
      while (works_ && !move_towards(affine_minimum())) {
      }
    }
  }

 private:
  Column point(std::uint32_t row) const {
    Eigen::VectorXd values(points_.dimensions());
    points_.load(row, values.data());
    return values.template cast<Real>();
  }

  auto triangle() const {
    const auto size = static_cast<Index>(support_.size());
    return factor_.topLeftCorner(size, size).template triangularView<Eigen::Upper>();
  }

  bool admit(Index added) {
    const auto size = static_cast<Index>(support_.size());
    Column column = products_(support_, added);
    for (Index k = 0; k < size; ++k) {
      if (pool_[support_[k]].side == pool_[added].side) column[k] += lift_;
    }
    const auto upper = triangle();
    if (size > 0) upper.transpose().solveInPlace(column);
    const Real diagonal = products_(added, added) + lift_;
    const Real rest = diagonal - column.squaredNorm();
    if (!(rest > 16 * std::numeric_limits<Real>::epsilon() * diagonal)) return false;
    factor_.col(size).head(size) = column;
    factor_(size, size) = std::sqrt(rest);
    for (const int side : {0, 1}) {
      const Real own = pool_[added].side == side ? 1 : 0;
      halfway_(size, side) = (own - column.dot(halfway_.col(side).head(size))) / std::sqrt(rest);
    }
    support_.push_back(added);
    return true;
  }

  void dismiss(Index place) {
    weights_[support_[place]] = 0;
    support_.erase(support_.begin() + place);
    // Each later column moves left, and is turned back into the triangle.
    std::vector<Eigen::JacobiRotation<Real>> turns;
    for (Index j = place; j < static_cast<Index>(support_.size()); ++j) {
      auto column = factor_.col(j);
      column.head(j + 2) = factor_.col(j + 1).head(j + 2);
      for (Index i = place; i < j; ++i) {
        const Real c = turns[i - place].c();
        const Real s = turns[i - place].s();
        const Real upper = c * column[i] - s * column[i + 1];
        column[i + 1] = s * column[i] + c * column[i + 1];
        column[i] = upper;
      }
      Real length = 0;
      turns.emplace_back().makeGivens(column[j], column[j + 1], &length);
      column[j] = length;
      halfway_.applyOnTheLeft(j, j + 1, turns.back().adjoint());
    }
  }

  /// The weights on the support, of any signs, that bring the two points nearest.
  Column affine_minimum() const {
    const auto halfway = halfway_.topRows(static_cast<Index>(support_.size()));
    const Real first = halfway.col(0).squaredNorm();
    const Real second = halfway.col(1).squaredNorm();
    const Real both = halfway.col(0).dot(halfway.col(1));
    Column goal = ((second - both) * halfway.col(0) + (first - both) * halfway.col(1)) /
                  (first * second - both * both);
    triangle().solveInPlace(goal);
    return goal;
  }

  /// True if it got there; else a point whose weight reached 0 on the way has left the support.
  bool move_towards(const Column& goal) {
    std::array<Real, 2> sums = {};
    Real step = 1;
    Index leaving = -1;
    for (Index k = 0; k < goal.size(); ++k) {
      sums[pool_[support_[k]].side] += goal[k];
      const Real now = weights_[support_[k]];
      if (goal[k] > 0 || now > step * (now - goal[k])) continue;
      step = now > 0 ? now / (now - goal[k]) : 0;
      leaving = k;
    }
    works_ = std::abs(sums[0] - 1) + std::abs(sums[1] - 1) < 1e-3;
    if (!works_) return false;
    for (Index k = 0; k < goal.size(); ++k) {
      Real& weight = weights_[support_[k]];
      weight =
          std::max<Real>(0, weight + step * (goal[k] / sums[pool_[support_[k]].side] - weight));
    }
    if (leaving >= 0) dismiss(leaving);
    return leaving < 0;
  }

  const Cloud& points_;
  Column origin_;
  /// Added to the products within a side. The weights of a side have the sum 1, so it moves no
  /// minimum, and it makes the products of an affinely independent support positive definite.
  Real lift_ = 0;
  bool works_ = true;
  std::vector<PoolPoint> pool_;
  /// The pool's points less the origin, negated for the second set.
  Table columns_;
  Table products_;
  Column weights_;
  std::vector<Index> support_;
  /// The upper Cholesky factor R of the support's lifted products, and R⁻ᵀ times the indicators
  /// of the two sides.
  Table factor_;
  Table halfway_;
};

Eigen::VectorXd levels_of(const Cloud& cloud, RowSpan rows, const Eigen::VectorXd& direction) {
  Eigen::VectorXd levels(rows.size());
  cloud.project(rows, direction.data(), levels.data());
  return levels;
}

template <class Real>
FloatBand search_band(const Sides& sides, const BandGoal& goal, const Budget& budget) {
  const auto& [points, first, second] = sides;
  FloatBand band;
  WolfePool<Real> pool(points, first[0], second[0]);
  if (!pool.works()) return {{}, 0, 0, {Rows{first[0]}, Rows{second[0]}}, {{{1}, {1}}}};
  while (true) {
    const Eigen::VectorXd difference = pool.difference();
    const double distance = difference.norm();
    if (!(distance < band.distance)) return band;
    band.distance = distance;
    pool.write_points(band);
    if (distance < goal.hopeless || distance == 0) return band;

    const Eigen::VectorXd normal = difference / distance;
    std::vector<std::pair<double, PoolPoint>> within;
    double width = distance;
    for (const int side : {0, 1}) {
      const double sign = side == 0 ? 1 : -1;
      const Eigen::VectorXd support = levels_of(points, band.rows[side], normal);
      const double edge =
          support.dot(Eigen::VectorXd::Map(band.weights[side].data(), support.size()));
      const RowSpan rows = side == 0 ? first : second;
      const Eigen::VectorXd levels = levels_of(points, rows, normal);
      double deepest = 0;
      for (Index k = 0; k < levels.size(); ++k) {
        const double depth = sign * (edge - levels[k]);
        deepest = std::max(deepest, depth);
        if (depth > goal.tolerance / 4 * distance) within.push_back({depth, {rows[k], side}});
      }
      width -= deepest;
    }
    if (width > band.width) {
      band.width = width;
      band.normal = normal;
    }
    if (band.width >= std::min(goal.enough, (1 - goal.tolerance) * distance) || !pool.works())
      return band;

    // The pool grows with the support, so that few looks at all points are needed.
    const std::size_t count = std::min(within.size(), 8 + pool.support_size() / 2);
    std::ranges::partial_sort(within, within.begin() + static_cast<Index>(count), std::greater(),
                              [](const auto& entry) { return entry.first; });
    std::vector<PoolPoint> added(count);
    for (std::size_t k = 0; k < count; ++k) added[k] = within[k].second;
    pool.refill(added);
    // While points outside the pool lie deep in the band, fine steps within it would be wasted.
    pool.settle(std::max(goal.tolerance / 4, std::min(1 - width / distance, 1.0) / 16), budget);
  }
}

}  // namespace

FloatBand widest_band(const Sides& sides, const BandGoal& goal, const Budget& budget) {
  return search_band<double>(sides, goal, budget);
}

FloatBand widest_thin_band(const Sides& sides, const BandGoal& goal, const Budget& budget) {
  return search_band<long double>(sides, goal, budget);
}

std::pair<double, double> inner_edges(const Sides& sides, const Eigen::VectorXd& direction) {
  return {levels_of(sides.cloud, sides.first, direction).minCoeff(),
          levels_of(sides.cloud, sides.second, direction).maxCoeff()};
}

IntegerVector rounded_direction(const Eigen::VectorXd& values, int bits) {
  const int shift = bits - 1 - std::ilogb(values.cwiseAbs().maxCoeff());
  IntegerVector direction;
  for (const double value : values) direction.emplace_back(std::round(std::ldexp(value, shift)));
  return direction;
}

}  // namespace hullproof
