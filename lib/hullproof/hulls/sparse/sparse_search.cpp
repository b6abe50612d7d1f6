// Peeling leaves a core, on which hinge_descent.hpp seeks a plane. If it finds none, its shortfalls
// gather on the points of overlaps. Those points are then peeled in turn, and decided as dense
// points on the columns that they use, for as long as the descent has taken. In the end that covers
// the whole core, so the search is complete.
#include "hullproof/hulls/sparse/sparse_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "hullproof/hulls/decide.hpp"
#include "hullproof/hulls/projection.hpp"
#include "hullproof/hulls/sparse/hinge_descent.hpp"
#include "hullproof/hulls/sparse/peeling.hpp"
#include "hullproof/model/sparse_points.hpp"

namespace hullproof {
namespace {

/// About the products that the dense search takes.
double dense_cost(const Coordinates& points) {
  const double rows = points.size();
  const double columns = points.dimensions();
  return rows * columns * std::min(rows, columns);
}

Separation decide_in_full(const Selection& some, const Budget& budget) {
  budget.progress(fmt::format("solving for {} points on {} columns", some.points.size(),
                              some.points.dimensions()));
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

std::optional<Hyperplane> confirm_sparse_plane(const Selection& core, const SparseCloud& cloud,
                                               const std::vector<double>& plane) {
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  for (const std::uint32_t row : core.first)
    lowest = std::min(lowest, cloud.dot(row, plane.data()));
  for (const std::uint32_t row : core.second)
    highest = std::max(highest, cloud.dot(row, plane.data()));
  if (!std::isnormal(lowest - highest) || lowest < highest) return std::nullopt;
  return hyperplane_along(core.points, core.first, core.second,
                          cloud.normal(plane.data(), (lowest - highest) / 4));
}

Separation decide_core(const Selection& core, Reach reach, const Budget& budget) {
  if (std::optional<Overlap> shared = point_on_both_sides(core)) return std::move(*shared);
  // A few milliseconds.
  constexpr double negligible = 1e7;
  if (dense_cost(core.points) <= negligible) return decide_in_full(core, budget);
  // A dense product is this many times faster than a sparse one.
  constexpr double dense_speed = 50;
  const double step_cost = dense_speed * (core.points.pattern()->columns.size() + core.rows.size());
  const Rows common = commonest_first(core.points);
  std::size_t common_count = 4;
  const SparseCloud cloud(core.points);
  HingeDescent descent(cloud, core.first.size());
  const auto hyperplane = [&] { return confirm_sparse_plane(core, cloud, descent.plane()); };
  for (std::size_t steps = 0, due = 32;; due *= 2) {
    for (; steps < due && descent.step(); ++steps) {
      budget.poll();
      const std::size_t wrong = descent.wrong();
      budget.progress(fmt::format("step {}: {} of {} points on the wrong side", steps + 1, wrong,
                                  core.rows.size()));
      if (wrong > 0) continue;
      if (std::optional<Hyperplane> plane = hyperplane()) return std::move(*plane);
    }
    if (std::optional<Hyperplane> plane = hyperplane()) return std::move(*plane);
    // At a minimum the descent takes no more time, and the allowance grows all the same.
    const double allowance = due * step_cost;
    std::size_t count = 4;
    std::optional<Overlap> found = overlap_among(core, common, common_count, allowance, budget);
    if (!found) found = overlap_among(core, descent.worst_first(), count, allowance, budget);
    if (found) return std::move(*found);
    if (dense_cost(core.points) <= allowance) return decide_in_full(core, budget);
    // An overlap of some hundreds of points is within this.
    if (reach == Reach::quick && due >= 128 && allowance > 1e9) return Undecided{};
  }
}

}  // namespace

Separation decide_sparse(const Selection& all, const Budget& budget, Reach reach) {
  budget.poll();
  const Peeling peeling(all);
  Separation answer;
  if (peeling.has_both_sides()) {
    const Selection core(all.points, peeling.first, peeling.second);
    answer = decide_core(core, reach, budget);
    core.restore(answer);
  } else {
    answer = constant_plane(all.points.dimensions(), peeling.second.empty());
  }
  if (auto* plane = std::get_if<Hyperplane>(&answer)) peeling.extend(*plane);
  return answer;
}

}  // namespace hullproof
