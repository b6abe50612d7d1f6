#include <algorithm>
#include <cmath>
#include <random>

#include "hullproof/distances/points/graph_distances.hpp"

namespace hullproof {
namespace {

/// The numerators of ‖Δx‖² and ‖Δz‖² for a pair of positions.
struct SquaredLengths {
  std::size_t i = 0;
  std::size_t j = 0;
  Integer before = 0;
  Integer after = 0;

  bool shrinks_more_than(const SquaredLengths& other) const {
    return after * other.before < other.after * before;
  }
};

}  // namespace

Rows affordable_rows(const Coordinates& points, std::size_t width, std::size_t products,
                     std::uint64_t seed) {
  // In products of machine integers: comparing two ratios costs about 40, and the checker does some
  // 3 · 10⁸ a second on the pairs, or 10⁸ on the wider numbers of an evaluation. 2,000 rows are two
  // million comparisons, and with fewer than 16 the extremes would say nothing.
  const double pair_cost = 40 + points.dimensions() + width;
  const double most = std::min({2000.0, std::sqrt(6e8 / pair_cost), 1e8 / (1 + products)});
  const std::size_t count = std::max(16.0, most);
  Rows rows = run_of_rows(points.size());
  if (rows.size() <= count) return rows;
  std::mt19937_64 random(seed);
  std::ranges::shuffle(rows, random);
  const IntegerVector first = points.numerators(rows[0]);
  const auto other =
      std::ranges::find_if(rows, [&](auto row) { return points.numerators(row) != first; });
  if (other != rows.end()) std::swap(rows[1], *other);
  rows.resize(count);
  std::ranges::sort(rows);
  return rows;
}

IntegerMatrix point_products(const Coordinates& points) {
  IntegerMatrix numerators(points.size(), points.dimensions());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < points.dimensions(); ++j) numerators(i, j) = points.numerator(i, j);
  }
  return row_products(numerators);
}

std::size_t weights_up_to(const Network& network, std::size_t depth) {
  std::size_t count = 0;
  for (std::size_t k = 0; k < depth; ++k) {
    for (const Unit& unit : network.layers[k].units) count += unit.terms.size();
  }
  return count;
}

std::optional<Distortion> distortion(const Graph& graph, std::size_t node,
                                     const Coordinates& points, const Budget& budget) {
  const Rows rows = affordable_rows(points, graph[node].width, graph.products(node), budget.seed);
  const Coordinates inputs = points.select(rows);
  return distortion_among(rows, inputs, evaluate(graph, inputs, node, budget), budget);
}

std::optional<Distortion> distortion_among(const Rows& rows, const Coordinates& inputs,
                                           const Coordinates& images, const Budget& budget) {
  budget.poll();
  const IntegerMatrix x = point_products(inputs);
  const IntegerMatrix z = point_products(images);
  SquaredLengths pair;
  SquaredLengths smallest;
  SquaredLengths largest;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    budget.poll();
    for (std::size_t j = i + 1; j < rows.size(); ++j) {
      pair.i = i;
      pair.j = j;
      pair.before = x(i, i) + x(j, j) - 2 * x(i, j);
      pair.after = z(i, i) + z(j, j) - 2 * z(i, j);
      if (pair.before == 0) continue;
      if (smallest.before == 0 || pair.shrinks_more_than(smallest)) smallest = pair;
      if (largest.before == 0 || largest.shrinks_more_than(pair)) largest = pair;
    }
  }
  if (smallest.before == 0) return std::nullopt;
  const Rational scale = fraction(inputs.denominator(), images.denominator());
  const auto ratio = [&](const SquaredLengths& found) -> PairRatio {
    return {rows[found.i], rows[found.j], fraction(found.after, found.before) * scale * scale};
  };
  return Distortion{rows, ratio(smallest), ratio(largest)};
}

}  // namespace hullproof
