#include "hullproof/model/drift.hpp"

#include <algorithm>
#include <utility>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/model/enclosing.hpp"

namespace hullproof {
namespace {

Integer gain_of(const Affine& node) {
  Integer gain = 0;
  for (const Operand& operand : node.operands) gain += hullproof::gain_of(operand.map);
  return std::max<Integer>(gain, 1);
}

}  // namespace

bool is_met_throughout(const Case& conditions, const Vector& input, const Box& outputs) {
  return std::ranges::all_of(conditions, [&](Inequality own) {
    for (const auto& [k, weight] : std::exchange(own.outputs, {}))
      own.bias += weight * (weight > 0 ? outputs.most[k] : outputs.least[k]);
    return own.holds_at(input, {});
  });
}

bool is_met_despite(const Rational& drift, const Case& conditions, const Vector& input,
                    const Vector& output) {
  Box outputs{output, output};
  for (Rational& least : outputs.least) least -= drift;
  for (Rational& most : outputs.most) most += drift;
  return is_met_throughout(conditions, input, outputs);
}

Rational largest_magnitude(const Vector& values) {
  Rational largest = 0;
  for (const Rational& value : values) largest = std::max<Rational>(largest, abs(value));
  return largest;
}

Rational largest_magnitude(const Coordinates& points) {
  const auto largest = [](const auto& cells) -> Integer {
    if (cells.empty()) return 0;
    const auto [least, most] = std::ranges::minmax(cells);
    return std::max<Integer>(-cell_integer(least), cell_integer(most));
  };
  return fraction(std::visit(largest, points.stored()), points.denominator());
}

Integer gain_of(const LinearMap& map) {
  Integer largest = 0;
  Integer spare;
  for (std::size_t i = 0; i < map.filters(); ++i) {
    Integer sum = 0;
    for (std::size_t k = map.filter_start(i); k < map.filter_start(i + 1); ++k) {
      const Integer& weight = map.weights().numerator(k, spare);
      sgn(weight) < 0 ? sum -= weight : sum += weight;
    }
    largest = std::max(largest, sum);
  }
  return ceiling_of(fraction(largest, map.weights().denominator()));
}

Rational power_of_two_above(const Rational& value) {
  return value == 0 ? value : power_of_two(binary_exponent(value) + 1);
}

Rational merged_doubt(const Rational& doubt, const LinearMap& map, const Affine& inner) {
  Rational merged = inner.doubt == 0 ? inner.doubt : gain_of(map) * inner.doubt;
  // The node read values that are at most this factor above those that it reads now.
  if (doubt != 0)
    merged += doubt * (1 + gain_of(inner) + largest_magnitude(inner.bias) + inner.doubt);
  return power_of_two_above(merged);
}

Drift::Drift(const Graph& graph, std::size_t last) : graph_(graph), last_(last) {
  for (std::size_t v = 0; v <= last && graph.has_doubts(); ++v) {
    if (const auto* own = graph[v].as<Affine>())
      steps_.push_back({gain_of(*own), ceiling_of(largest_magnitude(own->bias)), own->doubt});
  }
}

Rational Drift::within(Rational size) const {
  Rational drift = 0;
  for (const auto& [gain, offset, doubt] : steps_) {
    const Rational own = doubt * (1 + size);
    drift = gain * drift + own;
    size = gain * size + offset + ceiling_of(own);
  }
  return power_of_two_above(drift);
}

Rational Drift::at(const Vector& input) const {
  if (graph_.is_enclosed(last_)) return at(Coordinates(std::vector<Vector>{input}));
  return steps_.empty() ? 0 : within(largest_magnitude(input));
}

Rational Drift::at(const Coordinates& inputs) const {
  if (graph_.is_enclosed(last_)) return enclose(graph_, inputs, last_).radius;
  return steps_.empty() ? 0 : within(largest_magnitude(inputs));
}

}  // namespace hullproof
