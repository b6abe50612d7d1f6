#include "hullproof/audit/comparison.hpp"

#include <fmt/format.h>

#include "hullproof/audit/point_audit.hpp"
#include "hullproof/rounding/error_bound.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

struct RowComparison {
  std::optional<Deviation> worst;
  std::optional<ChangedClass> changed;
};

RowComparison compare_row(std::size_t row, const BoundedOutputs& outputs, const Vector& given) {
  RowComparison result;
  const ChangedClass classes{row, winner(outputs.exact), winner(given)};
  if (outputs.exact[classes.given] != outputs.exact[classes.exact]) result.changed = classes;
  for (std::size_t k = 0; outputs.error && k < given.size(); ++k) {
    const Deviation deviation{row, k, given[k], outputs.exact[k], (*outputs.error)[k]};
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

Comparison compare_outputs(const FloatProgram& program, const Coordinates& inputs,
                           const Coordinates& given, Precision precision, const Budget& budget) {
  const Network& network = program.network;
  if (inputs.dimensions() != network.inputs() || given.dimensions() != network.outputs() ||
      given.size() != inputs.size()) {
    throw InputError(fmt::format(
        "there are {} rows of {} inputs and {} rows of {} outputs, for a network from {} to {}",
        inputs.size(), inputs.dimensions(), given.size(), given.dimensions(), network.inputs(),
        network.outputs()));
  }
  const ErrorBound bound(program, precision);
  std::vector<RowComparison> rows(inputs.size());
  parallel_for(rows.size(), [&](std::size_t row) {
    if (!budget.exhausted()) rows[row] = compare_row(row, bound.at(inputs, row), given.point(row));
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

}  // namespace hullproof
