// Points that are nearly the nearest enclose the margin. Their rows are then written out and solved
// exactly, with those that turn out to lie within the band, for as long as that is affordable.
#include "hullproof/hulls/margin/sparse_margin.hpp"

#include <tuple>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/hulls/margin/sparse_nearest.hpp"
#include "hullproof/hulls/projection.hpp"
#include "hullproof/model/sparse_points.hpp"

namespace hullproof {
namespace {

/// An exact margin takes the fourth power of the smaller of these two, or more.
bool is_affordable(const Coordinates& points) {
  return points.dimensions() <= 2048
             ? fits_in_full(points)
             : points.size() <= 1000 && points.size() * points.dimensions() <= 20'000'000;
}

Hyperplane on_own_columns(const Selection& some, const Hyperplane& plane) {
  Hyperplane narrow{{}, plane.bias};
  for (const std::uint32_t j : some.columns.value()) narrow.weights.push_back(plane.weights[j]);
  return narrow;
}

Margin restored(const Selection& some, Margin found) {
  some.restore(found.normal);
  some.restore(found.first.rows);
  some.restore(found.second.rows);
  return found;
}

Margin margin_in_full(const Selection& some, const Hyperplane& separator, const Budget& budget) {
  return restored(some, margin(in_full(some.points), some.first, some.second,
                               on_own_columns(some, separator), budget));
}

void raise_lower_bound(const Selection& all, const IntegerVector& normal, Margin& best) {
  const Rational lower = squared_band(all.points, all.first, all.second, normal);
  if (lower <= best.lower) return;
  best.lower = lower;
  best.normal = normal;
}

void add_weighted_rows(const Coordinates& points, const Combination& side, const Integer& factor,
                       IntegerVector& sum) {
  const Coordinates::Pattern& pattern = *points.pattern();
  const auto add = [&](const auto& cells) {
    for (std::size_t i = 0; i < side.rows.size(); ++i) {
      const Integer weight = factor * side.weights.numerators[i];
      for (std::size_t k = pattern.starts[side.rows[i]]; k < pattern.starts[side.rows[i] + 1]; ++k)
        sum[pattern.columns[k]] += weight * cell_integer(cells[k]);
    }
  };
  std::visit(add, points.stored());
}

Margin enclosed_margin(const Selection& all, const Budget& budget) {
  Margin found;
  std::tie(found.first, found.second) = nearly_nearest_points(all, budget);
  const Integer& first_total = found.first.weights.denominator;
  const Integer& second_total = found.second.weights.denominator;
  IntegerVector difference(all.points.dimensions());
  add_weighted_rows(all.points, found.first, second_total, difference);
  add_weighted_rows(all.points, found.second, -first_total, difference);
  const Integer scale = first_total * second_total * all.points.denominator();
  found.upper = fraction(sum_of_squares(difference), scale * scale);
  raise_lower_bound(all, difference, found);
  return found;
}

/// Adds the side's rows that lie further towards the other side than all of `held`.
void add_intruders(const Coordinates& points, const Rows& side, const IntegerVector& normal,
                   int sign, Rows& held) {
  const Extent own = extent(points, held, normal);
  const IntegerVector values = project(points, side, normal);
  for (std::size_t k = 0; k < side.size(); ++k) {
    if (sign > 0 ? values[k] < own.lowest : values[k] > own.highest) held.push_back(side[k]);
  }
}

Margin margin_by_support(const Selection& all, const Hyperplane& separator, const Budget& budget) {
  Margin best = enclosed_margin(all, budget);
  raise_lower_bound(all, separator.weights, best);
  Rows first = best.first.rows;
  Rows second = best.second.rows;
  while (best.lower != best.upper && !budget.exhausted()) {
    const Selection some(all.points, first, second);
    if (!is_affordable(some.points)) break;
    const Margin found = margin_in_full(some, separator, budget);
    raise_lower_bound(all, found.normal, best);
    if (found.upper < best.upper)
      best = {best.lower, found.upper, std::move(best.normal), found.first, found.second};
    add_intruders(all.points, all.first, found.normal, 1, first);
    add_intruders(all.points, all.second, found.normal, -1, second);
  }
  return best;
}

}  // namespace

Margin sparse_margin(const Sides& sides, const Hyperplane& separator, const Budget& budget) {
  const Selection all(sides.cloud.exact(), sides.first, sides.second);
  if (is_affordable(all.points)) return margin_in_full(all, separator, budget);
  return restored(all, margin_by_support(all, on_own_columns(all, separator), budget));
}

}  // namespace hullproof
