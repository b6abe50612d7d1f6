#include "hullproof/paper/constructions/one_layer.hpp"

#include <algorithm>
#include <random>

#include "hullproof/hulls/projection.hpp"
#include "hullproof/paper/constructions/ramp.hpp"

namespace hullproof {
namespace {

/// The points in their order along a direction.
struct LineOrder {
  IntegerVector normal;
  std::vector<std::pair<Integer, std::uint32_t>> levels_and_labels = {};
  /// The positions whose label differs from the one before.
  std::vector<std::size_t> changes = {};
  bool keeps_classes_apart = true;

  LineOrder(const Points& points, IntegerVector direction) : normal(std::move(direction)) {
    const Rows rows = run_of_rows(points.size());
    const IntegerVector levels = project(points.coordinates(), rows, normal);
    auto& order = levels_and_labels;
    for (const std::uint32_t row : rows) order.emplace_back(levels[row], points.labels()[row]);
    std::ranges::sort(order);
    for (std::size_t k = 1; k < order.size(); ++k) {
      if (order[k].second == order[k - 1].second) continue;
      changes.push_back(k);
      if (order[k].first == order[k - 1].first) keeps_classes_apart = false;
    }
  }
};

/// Of some seeded directions, the one with the fewest changes. Only finitely many hyperplanes of
/// directions merge two points, so a large enough range of weights avoids them.
LineOrder good_order(const Points& points, const Budget& budget) {
  const std::size_t n = points.dimensions();
  std::mt19937_64 random(budget.seed);
  std::optional<LineOrder> best;
  for (long range = 1; !best; range = std::min(8 * range, 1L << 50)) {
    std::size_t fewest = points.size();
    for (std::size_t attempt = 0; attempt < 24; ++attempt) {
      budget.poll();
      IntegerVector direction(n);
      for (Integer& weight : direction)
        weight = static_cast<long>(random() % (2 * range + 1)) - range;
      // A single column often sorts the classes better than a mixture does.
      if (attempt % 2 == 1) direction[random() % n] = 64 * range;
      if (std::ranges::count(direction, 0) == std::ssize(direction)) continue;
      LineOrder order(points, std::move(direction));
      fewest = std::min(fewest, order.changes.size());
      if (order.keeps_classes_apart && (!best || order.changes.size() < best->changes.size())) {
        best = std::move(order);
      }
    }
    require_affordable(points.size(), 2 * (best ? best->changes.size() : fewest), n, "one layer");
  }
  return std::move(*best);
}

Network ramps_along(const LineOrder& order, const Points& points) {
  const auto& sorted = order.levels_and_labels;
  Layer ramps{points.dimensions(), {}};
  std::vector<Unit> scores(points.classes(), {{}, {-1, 2}});
  scores[sorted.front().second].bias = Rational(1, 2);
  for (const std::size_t k : order.changes) {
    const std::size_t unit = ramps.units.size();
    add_ramp(ramps, order.normal, sorted[k - 1].first, sorted[k].first,
             points.coordinates().denominator());
    for (const auto& [label, sign] : {std::pair(sorted[k - 1].second, -1), {sorted[k].second, 1}}) {
      scores[label].terms.push_back({unit, sign});
      scores[label].terms.push_back({unit + 1, -sign});
    }
  }
  return {{ramps, {ramps.outputs(), scores, Activation::linear}}};
}

}  // namespace

Proof prove_with_one_layer(const Points& points, double effort, const Budget& budget) {
  Proof proof = prove(points, {points.classes() == 2 ? 2 : 5, effort}, budget);
  if (proof.verdict != Proof::Verdict::hypothesis_fails) return proof;
  proof.theorem.reset();
  try {
    proof.network = ramps_along(good_order(points, budget), points);
    proof.verdict = Proof::Verdict::separated;
  } catch (const OutOfTime&) {
    proof.verdict = Proof::Verdict::undecided;
  }
  return proof;
}

std::vector<Part> parts_between_ramps(const Network& ramps, const Points& points) {
  const Layer along{points.dimensions(), {ramps.layers.front().units.front()}, Activation::linear};
  const Coordinates levels = evaluate(along, points.coordinates());
  std::vector<std::pair<Integer, std::uint32_t>> order;
  for (std::uint32_t row = 0; row < points.size(); ++row)
    order.emplace_back(levels.numerator(row, 0), row);
  std::ranges::sort(order);
  std::vector<Part> parts;
  for (const auto& [level, row] : order) {
    const std::uint32_t label = points.labels()[row];
    if (parts.empty() || parts.back().label != label) parts.push_back({label, {}});
    parts.back().rows.push_back(row);
  }
  for (Part& part : parts) std::ranges::sort(part.rows);
  return parts;
}

}  // namespace hullproof
