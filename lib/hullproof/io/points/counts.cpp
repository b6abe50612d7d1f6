#include "hullproof/io/points/counts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/io/points/factors.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

void require_counts(const std::optional<Vector>& counts, const char* name, std::size_t rows,
                    const std::function<std::string(std::size_t)>& place) {
  if (!counts) return;
  if (counts->size() != rows)
    throw InputError(fmt::format("there are {} rows but {} {}", rows, counts->size(), name));
  for (std::size_t row = 0; row < rows; ++row) {
    if ((*counts)[row] < 0)
      throw InputError(fmt::format("{}: {} cannot be negative", place(row), name));
  }
}

/// In lowest terms, so that the decimals of the other columns leave no trace.
Coordinates some_columns(const Coordinates& all, const Rows& columns) {
  IntegerVector cells;
  cells.reserve(all.size() * columns.size());
  Integer common = all.denominator();
  for (std::size_t row = 0; row < all.size(); ++row) {
    for (const std::uint32_t column : columns) {
      cells.push_back(all.numerator(row, column));
      if (common != 1) common = gcd(common, cells.back());
    }
  }
  for (Integer& cell : cells) cell /= common;
  return {columns.size(), narrowest_cells(std::move(cells)), all.denominator() / common};
}

}  // namespace

Points observed(const Points& rows, const RowCounts& counts,
                const std::function<std::string(std::size_t)>& place) {
  const auto& [weights, successes, failures] = counts;
  if (successes.has_value() != failures.has_value())
    throw InputError(fmt::format("give both {} and {}", option("successes"), option("failures")));
  require_counts(weights, "weights", rows.size(), place);
  require_counts(successes, "successes", rows.size(), place);
  require_counts(failures, "failures", rows.size(), place);
  Rows kept;
  Rows labels;
  Rows lines;
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    const auto occurs = [&](const std::optional<Vector>& own) { return !own || (*own)[row] > 0; };
    const auto keep = [&](std::uint32_t label) {
      kept.push_back(row);
      labels.push_back(label);
      lines.push_back(rows.line(row));
    };
    if (!occurs(weights)) continue;
    if (!successes) keep(rows.labels()[row]);
    if (failures && occurs(failures)) keep(0);
    if (successes && occurs(successes)) keep(1);
  }
  if (kept.empty()) throw InputError("every row has the count 0, so nothing was observed");
  Points points(rows.coordinates().select(kept), std::move(labels),
                successes ? std::vector<std::string>{"failure", "success"} : rows.class_names(),
                std::move(lines));
  points.set_heading(rows.heading());
  return points;
}

Points observed_in(const InputFile& file, const Points& rows, const Columns& columns,
                   const Request& request) {
  if (columns.counts().empty()) file.fail("columns of counts are read from tables and arrays only");
  Heading heading = rows.heading();
  const std::vector<Feature> variables =
      heading.variables.empty() ? variables_of(columns, {}) : heading.variables;
  const auto values_of = [&](std::optional<std::size_t> column) -> std::optional<Vector> {
    if (!column) return std::nullopt;
    const auto j = std::ranges::find(variables, *column, &Feature::column) - variables.begin();
    Vector values;
    for (std::size_t row = 0; row < rows.size(); ++row)
      values.emplace_back(rows.coordinates().numerator(row, j));
    return values;
  };
  heading.variables.clear();
  Rows predictors;
  for (std::uint32_t j = 0; j < variables.size(); ++j) {
    if (columns.holds_counts(variables[j].column)) continue;
    predictors.push_back(j);
    heading.variables.push_back(variables[j]);
  }
  if (columns.weights) {
    request.note(fmt::format("a row is left out where {} is 0, and other weights do not matter",
                             columns.describe(*columns.weights)));
  }
  if (columns.successes && columns.failures) {
    request.note(
        fmt::format("a row gives a failure where {} is positive, and a success where {} is",
                    columns.describe(*columns.failures), columns.describe(*columns.successes)));
  }
  Points narrower = rows.moved_to(some_columns(rows.coordinates(), predictors));
  narrower.set_heading(std::move(heading));
  return observed(
      narrower,
      {values_of(columns.weights), values_of(columns.successes), values_of(columns.failures)},
      [&](std::size_t row) { return fmt::format("{}, line {}", file.name(), rows.line(row)); });
}

}  // namespace hullproof
