#include "hullproof/floats/float_safety.hpp"

#include <algorithm>

#include "hullproof/floats/error_bound.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

Coordinates largest_magnitudes(const Coordinates& coordinates) {
  const std::size_t n = coordinates.dimensions();
  const auto scan = [&]<class Cell>(const std::vector<Cell>& cells) -> Coordinates::Cells {
    std::vector<Cell> low(n);
    std::vector<Cell> high(n);
    for (std::size_t start = 0; start < cells.size(); start += n) {
      for (std::size_t j = 0; j < n; ++j) {
        if (cells[start + j] < low[j]) low[j] = cells[start + j];
        if (cells[start + j] > high[j]) high[j] = cells[start + j];
      }
    }
    IntegerVector largest;
    for (std::size_t j = 0; j < n; ++j) {
      largest.push_back(std::max<Integer>(cell_integer(high[j]), -cell_integer(low[j])));
    }
    return largest;
  };
  return {n, std::visit(scan, coordinates.cells()), coordinates.denominator()};
}

bool leads_safely(const Vector& outputs, const std::optional<Vector>& error, std::size_t label) {
  if (!error) return false;
  const Rational least = outputs[label] - (*error)[label];
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    if (k != label && outputs[k] + (*error)[k] >= least) return false;
  }
  return true;
}

}  // namespace

bool is_representable(const Network& network, Precision precision) {
  const auto fits = [&](const Unit& unit) {
    return is_representable(unit.bias, precision) &&
           std::ranges::all_of(unit.terms, [&](const Term& term) {
             return is_representable(term.weight, precision);
           });
  };
  return std::ranges::all_of(network.layers, [&](const Layer& layer) {
    return is_representable(layer.slope, Precision::float32) &&
           std::ranges::all_of(layer.units, fits);
  });
}

Rows unsafe_points(const Network& network, const Points& points, Precision precision,
                   const Budget& budget) {
  const Coordinates& inputs = points.coordinates();
  const std::optional<Vector> common =
      ErrorBound(graph_of(network), precision).within(largest_magnitudes(inputs));
  // An unread unit matters only if it overflows, as infinity times zero is NaN.
  const Graph needed = graph_of(common ? without_unread_units(network) : network);
  const ErrorBound bound(needed, precision);
  std::vector<char> safe(points.size());
  parallel_blocks(points.size(), 256, [&](std::size_t begin, std::size_t end) {
    if (budget.exhausted()) return;
    Rows block;
    for (std::size_t row = begin; row < end; ++row) block.push_back(row);
    const Coordinates outputs = evaluate(needed, inputs.select(block));
    for (std::size_t row = begin; row < end && !budget.exhausted(); ++row) {
      const Vector exact = outputs.point(row - begin);
      const std::size_t label = points.labels()[row];
      safe[row] = leads_safely(exact, common, label) ||
                  leads_safely(exact, bound.at(inputs, row, 0).error, label) ||
                  leads_safely(exact, bound.at_outputs_only(inputs, row).error, label);
    }
  });
  Rows unsafe;
  for (std::uint32_t row = 0; row < points.size(); ++row) {
    if (safe[row] == 0) unsafe.push_back(row);
  }
  return unsafe;
}

std::optional<PrecisionChoice> choose_precision(const Network& network, const Points* points,
                                                const std::vector<Precision>& candidates,
                                                const Budget& budget) {
  std::optional<PrecisionChoice> best;
  for (const Precision precision : candidates) {
    if (!is_representable(network, precision)) continue;
    if (points == nullptr || points->classes() != network.outputs()) {
      return PrecisionChoice{precision, std::nullopt};
    }
    PrecisionChoice choice{precision, unsafe_points(network, *points, precision, budget)};
    if (choice.unsafe == Rows{}) return choice;
    if (!best || choice.unsafe->size() < best->unsafe->size()) best = choice;
  }
  return best;
}

}  // namespace hullproof
