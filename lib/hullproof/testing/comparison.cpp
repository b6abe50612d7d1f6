#include "hullproof/testing/comparison.hpp"

#include <algorithm>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/io/points/points_file.hpp"
#include "hullproof/run/memory_shortage.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

struct RowComparison {
  std::optional<Deviation> worst;
  std::optional<ChangedClass> changed;
};

/// The activation's results at the exact outputs, as short numbers.
Vector results_of(LastActivation activation, const Vector& scores) {
  if (activation == LastActivation::none) return scores;
  Vector results;
  // The tolerance only keeps a sum of tiny Sigmoids above 0.
  for (const Enclosed& result :
       activated(activation, scores, Vector(scores.size()), power_of_two(-200))) {
    results.emplace_back(sgn(result.most) * decimal_towards(Towards::above, abs(result.most), 32));
  }
  return results;
}

RowComparison compare_row(std::size_t row, const BoundedOutputs& outputs, const Vector& given,
                          LastActivation activation, const Rational& tolerance) {
  RowComparison result;
  if (outputs.exact.empty()) return result;
  const ChangedClass classes{row, winner(outputs.exact), winner(given)};
  const bool finite = std::ranges::none_of(given, stands_for_non_finite);
  if (finite && outputs.exact[classes.given] != outputs.exact[classes.exact])
    result.changed = classes;
  if (!outputs.error) return result;
  const Vector exact = results_of(activation, outputs.exact);
  const std::vector<Enclosed> ranges =
      activated(activation, outputs.exact, *outputs.error, tolerance);
  for (std::size_t k = 0; k < given.size(); ++k) {
    const Rational& end = given[k] < exact[k] ? ranges[k].least : ranges[k].most;
    const Deviation deviation{row, k, given[k], exact[k], abs(end - exact[k])};
    if (!result.worst || deviation.is_worse_than(*result.worst)) result.worst = deviation;
  }
  return result;
}

}  // namespace

bool Deviation::is_worse_than(const Deviation& other) const {
  const Rational own = error() * other.bound;
  const Rational others = other.error() * bound;
  return own != others ? own > others : error() > other.error();
}

std::optional<bool> Comparison::passed() const {
  if (!outside.empty()) return false;
  return unbounded.empty() ? std::optional(true) : std::nullopt;
}

std::vector<BoundedOutputs> bounded_outputs(const Graph& program, const Coordinates& inputs,
                                            Precision precision, const Budget& budget) {
  const ErrorBound bound(program, precision);
  // Many rows share the work that a checker allows a certificate of their size.
  const double products =
      std::min(ErrorBound::ample_products, 0x1p33 / inputs.size() + 0x1p14 * inputs.dimensions());
  std::vector<BoundedOutputs> bounds(inputs.size());
  parallel_for(bounds.size(), [&](std::size_t row) {
    try {
      if (!budget.exhausted()) bounds[row] = bound.at(inputs, row, products);
    } catch (...) {
      rethrow_unless_cut_short();
    }
  });
  return bounds;
}

Comparison compared(const std::vector<BoundedOutputs>& bounds, const Coordinates& given,
                    LastActivation activation, const Rational& tolerance) {
  std::vector<RowComparison> rows(bounds.size());
  parallel_for(rows.size(), [&](std::size_t row) {
    rows[row] = compare_row(row, bounds[row], given.point(row), activation, tolerance);
  });
  Comparison comparison;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto& [worst, changed] = rows[row];
    if (changed) comparison.changed.push_back(*changed);
    if (!worst) {
      comparison.unbounded.push_back(row);
      continue;
    }
    if (!worst->within_bound()) comparison.outside.push_back(*worst);
    if (!comparison.worst || worst->is_worse_than(*comparison.worst)) comparison.worst = worst;
  }
  return comparison;
}

bool are_activated(const std::vector<BoundedOutputs>& bounds, const Coordinates& given,
                   LastActivation activation) {
  constexpr std::size_t enough_rows = 100;
  int votes = 0;
  for (std::size_t row = 0; row < std::min(bounds.size(), enough_rows); ++row) {
    const Vector& scores = bounds[row].exact;
    if (scores.empty()) continue;
    const auto distance = [&](const Vector& values) {
      return squared_distance(given.point(row), {values.end() - given.dimensions(), values.end()});
    };
    votes += distance(results_of(activation, scores)) < distance(scores) ? 1 : -1;
  }
  return votes > 0;
}

}  // namespace hullproof
