// Dual coordinate ascent for the hard-margin SVM (Hsieh and others, 2008), on the core that peeling
// leaves. A step sets one point's multiplier so that its margin is 1, at the cost of its stored
// numbers. If the sides are separable, the plane comes to separate them. If not, the multipliers
// grow without end on the points of overlaps. Those points are then peeled in turn, and decided as
// dense points on the columns that they use, for as long as the ascent has taken. In the end that
// covers the whole core, so the search is complete.
#include "hullproof/separation/sparse_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "hullproof/model/sparse_points.hpp"
#include "hullproof/separation/decide.hpp"
#include "hullproof/separation/peeling.hpp"
#include "hullproof/separation/projection.hpp"
#include "hullproof/separation/sparse_cloud.hpp"

namespace hullproof {
namespace {

/// About the products that the dense search takes.
double dense_cost(const Coordinates& points) {
  const double rows = points.size();
  const double columns = points.dimensions();
  return rows * columns * std::min(rows, columns);
}

Separation decide_in_full(const Selection& some, const Budget& budget) {
  const Coordinates full = in_full(some.points);
  const Cloud cloud(full);
  return decide({cloud, some.first, some.second}, budget);
}

std::optional<Overlap> point_on_both_sides(const Selection& core) {
  const Rows equals = first_equal_rows(core.points);
  for (const std::uint32_t row : core.second) {
    if (equals[row] < core.first.size()) return {{single_point(equals[row]), single_point(row)}};
  }
  return std::nullopt;
}

/// Rows whose rarest column is common come first: few of them already outnumber their columns.
Rows commonest_first(const Coordinates& points) {
  const auto& [starts, columns] = *points.pattern();
  Rows uses(points.dimensions());
  for (const std::uint32_t column : columns) ++uses[column];
  Rows rarest(points.size(), std::numeric_limits<std::uint32_t>::max());
  for (std::size_t row = 0; row < points.size(); ++row) {
    for (std::size_t k = starts[row]; k < starts[row + 1]; ++k)
      rarest[row] = std::min(rarest[row], uses[columns[k]]);
  }
  Rows order = run_of_rows(points.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t row) { return rarest[row]; });
  return order;
}

/// Tries ever more of the first rows of `order`, from `count` on, while each try is affordable.
std::optional<Overlap> overlap_among(const Selection& core, const Rows& order, std::size_t& count,
                                     double allowance, const Budget& budget) {
  for (; count < order.size(); count += (count + 1) / 2) {
    budget.poll();
    Rows first;
    Rows second;
    for (const std::uint32_t row : RowSpan(order).first(count))
      (row < core.first.size() ? first : second).push_back(row);
    const Selection some(core.points, first, second);
    const Peeling peeling(some);
    if (!peeling.has_both_sides()) continue;
    const Selection inner(some.points, peeling.first, peeling.second);
    // A large overlap of general points needs more of them than columns.
    const bool likely = inner.points.size() > inner.points.dimensions();
    if (dense_cost(inner.points) > allowance) break;
    if (!likely && 16 * dense_cost(inner.points) > allowance) continue;
    Separation answer = decide_in_full(inner, budget);
    if (auto* overlap = std::get_if<Overlap>(&answer)) {
      inner.restore(*overlap);
      some.restore(*overlap);
      return std::move(*overlap);
    }
  }
  return std::nullopt;
}

class DualAscent {
 public:
  DualAscent(const Selection& core, std::uint64_t seed)
      : core_(core),
        cloud_(core.points),
        order_(run_of_rows(cloud_.size())),
        random_(seed),
        direction_(cloud_.dimensions()),
        multipliers_(cloud_.size()),
        earlier_(cloud_.size()),
        constant_squared_(1.0 / cloud_.size()) {
    for (std::size_t row = 0; row < cloud_.size(); ++row)
      squares_.push_back(cloud_.squared_length(row) + constant_squared_);
  }

  /// A step for each point, in random order. Returns how many it found on the wrong side.
  std::size_t sweep() {
    for (std::size_t k = order_.size(); k > 1; --k) std::swap(order_[k - 1], order_[random_() % k]);
    std::size_t wrong = 0;
    for (const std::uint32_t row : order_) {
      const double side = row < core_.first.size() ? 1 : -1;
      const double margin = side * (cloud_.dot(row, direction_.data()) + bias_);
      if (!(margin > 0)) ++wrong;
      const double step = std::max(-multipliers_[row], (1 - margin) / squares_[row]);
      if (step == 0) continue;
      multipliers_[row] += step;
      cloud_.add(row, side * step, direction_.data());
      bias_ += side * step * constant_squared_;
    }
    return wrong;
  }

  std::optional<Hyperplane> hyperplane() const {
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    for (const std::uint32_t row : core_.first)
      lowest = std::min(lowest, cloud_.dot(row, direction_.data()));
    for (const std::uint32_t row : core_.second)
      highest = std::max(highest, cloud_.dot(row, direction_.data()));
    // Margins aim at 1, and a much thinner gap would only need longer weights.
    if (!(lowest - highest > 1e-3)) return std::nullopt;
    return hyperplane_along(core_.points, core_.first, core_.second,
                            cloud_.normal(direction_.data(), (lowest - highest) / 4));
  }

  /// The rows by how much their multipliers have grown since the last call.
  Rows fastest_first() {
    Rows order = run_of_rows(cloud_.size());
    std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t row) {
      return (multipliers_[row] - earlier_[row]) * std::sqrt(squares_[row]);
    });
    earlier_ = multipliers_;
    return order;
  }

 private:
  const Selection& core_;
  SparseCloud cloud_;
  Rows order_;
  std::mt19937_64 random_;
  std::vector<double> direction_;
  double bias_ = 0;
  std::vector<double> multipliers_;
  std::vector<double> earlier_;
  /// The constant column has length 1, like the others.
  double constant_squared_;
  std::vector<double> squares_;
};

Separation decide_core(const Selection& core, const Budget& budget) {
  if (std::optional<Overlap> shared = point_on_both_sides(core)) return std::move(*shared);
  // A few milliseconds.
  constexpr double negligible = 1e7;
  if (dense_cost(core.points) <= negligible) return decide_in_full(core, budget);
  // A dense product is this many times faster than a sparse one.
  constexpr double dense_speed = 30;
  const double sweep_cost =
      dense_speed * (core.points.pattern()->columns.size() + core.rows.size());
  const Rows common = commonest_first(core.points);
  std::size_t common_count = 4;
  DualAscent ascent(core, budget.seed);
  for (std::size_t sweeps = 1, next_try = 16;; ++sweeps) {
    budget.poll();
    const std::size_t wrong = ascent.sweep();
    budget.progress(fmt::format("sweep {}: {} of {} points on the wrong side", sweeps, wrong,
                                core.rows.size()));
    if (wrong == 0 || sweeps == next_try) {
      if (std::optional<Hyperplane> plane = ascent.hyperplane()) return std::move(*plane);
    }
    if (sweeps < next_try) continue;
    next_try *= 2;
    const double allowance = sweeps * sweep_cost;
    std::size_t count = 4;
    std::optional<Overlap> found = overlap_among(core, common, common_count, allowance, budget);
    if (!found) found = overlap_among(core, ascent.fastest_first(), count, allowance, budget);
    if (found) return std::move(*found);
    if (dense_cost(core.points) <= allowance) return decide_in_full(core, budget);
  }
}

}  // namespace

Separation decide_sparse(const Selection& all, const Budget& budget) {
  budget.poll();
  const Peeling peeling(all);
  Separation answer;
  if (peeling.has_both_sides()) {
    const Selection core(all.points, peeling.first, peeling.second);
    answer = decide_core(core, budget);
    core.restore(answer);
  } else {
    answer = constant_plane(all.points.dimensions(), peeling.second.empty());
  }
  if (auto* plane = std::get_if<Hyperplane>(&answer)) peeling.extend(*plane);
  return answer;
}

}  // namespace hullproof
