#include "hullproof/hulls/selection.hpp"

#include <fmt/format.h>

#include "hullproof/model/sparse_points.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

Rows both_sets(RowSpan first, RowSpan second) {
  Rows rows(first.begin(), first.end());
  rows.insert(rows.end(), second.begin(), second.end());
  return rows;
}

Coordinates selected(const Coordinates& source, const Rows& rows, std::optional<Rows>& columns) {
  if (source.pattern() == nullptr) return source.select(rows);
  Compacted own = compacted(source, rows);
  columns = std::move(own.columns);
  return std::move(own.points);
}

}  // namespace

Selection::Selection(const Coordinates& source, RowSpan first_rows, RowSpan second_rows)
    : rows(both_sets(first_rows, second_rows)),
      points(selected(source, rows, columns)),
      first(run_of_rows(first_rows.size())),
      second(run_of_rows(second_rows.size(), first_rows.size())),
      source_dimensions_(source.dimensions()) {}

void Selection::restore(Rows& own) const {
  for (std::uint32_t& row : own) row = rows[row];
}

void Selection::restore(Overlap& overlap) const {
  restore(overlap.first.rows);
  restore(overlap.second.rows);
}

void Selection::restore(IntegerVector& weights) const {
  if (columns) weights = spread_out(std::move(weights), *columns, source_dimensions_);
}

void Selection::restore(Separation& answer) const {
  if (auto* overlap = std::get_if<Overlap>(&answer)) restore(*overlap);
  if (auto* plane = std::get_if<Hyperplane>(&answer)) restore(plane->weights);
}

void drop_zeros(IntegerVector& weights, Rows& columns) {
  IntegerVector kept;
  Rows places;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (weights[k] == 0) continue;
    kept.push_back(std::move(weights[k]));
    places.push_back(columns[k]);
  }
  weights = std::move(kept);
  columns = std::move(places);
}

IntegerVector spread_out(IntegerVector weights, const Rows& columns, std::size_t dimensions) {
  constexpr std::size_t most_dimensions = 1 << 26;
  if (dimensions > most_dimensions) {
    throw InputError(
        fmt::format("this needs a weight for each of {} dimensions, and the limit for that is {}",
                    dimensions, most_dimensions));
  }
  IntegerVector all(dimensions);
  for (std::size_t k = 0; k < weights.size(); ++k) all[columns[k]].swap(weights[k]);
  return all;
}

Hyperplane constant_plane(std::size_t dimensions, bool positive) {
  return {IntegerVector(dimensions), positive ? 1 : -1};
}

}  // namespace hullproof
