#include "hullproof/floats/float_safety.hpp"

#include <algorithm>
#include <numeric>

#include "hullproof/floats/error_bound.hpp"
#include "hullproof/floats/live_units.hpp"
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

/// Sets `safe` for each of the rows that the budget reaches. `common` holds for all of them.
void mark_safe(const Network& network, const Points& points, const Rows& rows, Precision precision,
               const std::optional<Vector>& common, const Budget& budget, std::vector<char>& safe) {
  const Coordinates& inputs = points.coordinates();
  const Graph graph = graph_of(network);
  const ErrorBound bound(graph, precision);
  parallel_blocks(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
    if (budget.exhausted()) return;
    const Coordinates outputs =
        evaluate(graph, inputs.select(std::span(rows).subspan(begin, end - begin)));
    for (std::size_t k = begin; k < end && !budget.exhausted(); ++k) {
      const Vector exact = outputs.point(k - begin);
      const std::size_t label = points.labels()[rows[k]];
      safe[rows[k]] = leads_safely(exact, common, label) ||
                      leads_safely(exact, bound.at(inputs, rows[k], 0).error, label) ||
                      leads_safely(exact, bound.at_outputs_only(inputs, rows[k]).error, label);
    }
  });
}

std::size_t count_hidden(const Network& network) {
  const std::vector<std::size_t> widths = network.hidden_units();
  return std::reduce(widths.begin(), widths.end());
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
  const Coordinates magnitudes = largest_magnitudes(points.coordinates());
  const std::optional<Vector> common = ErrorBound(graph_of(network), precision).within(magnitudes);
  // An unread unit matters only if it overflows, as infinity times zero is NaN.
  const Network needed = common ? without_unread_units(network) : network;
  std::vector<char> safe(points.size());
  Rows rest = run_of_rows(points.size());
  if (const auto by_units =
          common ? rows_by_live_units(needed, points.coordinates(), magnitudes, precision, budget)
                 : std::nullopt) {
    const std::vector<std::pair<Rows, Rows>> groups(by_units->begin(), by_units->end());
    const std::size_t last_width = needed.layers.back().inputs;
    std::vector<char> is_done(points.size());
    parallel_for(groups.size(), [&](std::size_t k) {
      const auto& [live, rows] = groups[k];
      if (8 * live.size() > last_width || budget.exhausted()) return;
      const Network part = with_live_units(needed, live);
      if (8 * count_hidden(part) > count_hidden(needed)) return;
      mark_safe(part, points, rows, precision, common, budget, safe);
      for (const std::uint32_t row : rows) is_done[row] = 1;
    });
    std::erase_if(rest, [&](std::uint32_t row) { return is_done[row] != 0; });
  }
  if (!rest.empty()) mark_safe(needed, points, rest, precision, common, budget, safe);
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
