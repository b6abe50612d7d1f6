#include "drift.hpp"

#include <algorithm>
#include <span>

#include "resources.hpp"

namespace hullproof_check {
namespace {

Integer ceiling(const Integer& numerator, const Integer& denominator) {
  Integer whole;
  mpz_cdiv_q(whole.get_mpz_t(), numerator.get_mpz_t(), denominator.get_mpz_t());
  return whole;
}

/// Rounded up.
Integer largest_row_sum(const LinearMap& map) {
  std::vector<Integer> sizes(map.places());
  for (std::size_t place = 0; place < sizes.size(); ++place)
    sizes[place] = abs(map.numerator(place));
  Integer largest = 0;
  for (std::size_t i = 0; i < map.rows(); ++i) {
    spend(dot_steps(map.stored(i) + 1, map.weights().bits(), 1));
    Integer sum = 0;
    map.for_row(i, [&](std::size_t /*column*/, std::size_t place) { sum += sizes[place]; });
    largest = std::max(largest, sum);
  }
  return ceiling(largest, map.weights().denominator());
}

Rational largest_magnitude(const Matrix& matrix, std::size_t row) {
  Integer largest = 0;
  for (const auto& entry : matrix.entries(row))
    largest = std::max<Integer>(largest, abs(entry.second));
  return fraction(largest, matrix.denominator());
}

Integer ceiling(const Rational& value) { return ceiling(value.get_num(), value.get_den()); }

}  // namespace

Drift::Drift(const Graph& graph) {
  if (!has_doubts(graph)) return;
  for (const Node& node : std::span(graph).subspan(1)) {
    if (node.rectifies) continue;
    Integer gain = 0;
    for (const Operand& operand : node.operands) gain += largest_row_sum(*operand.map);
    steps_.push_back(
        {std::max<Integer>(gain, 1), ceiling(largest_magnitude(node.bias, 0)), node.doubt});
  }
}

Rational Drift::within(Rational size) const {
  Rational drift = 0;
  for (const auto& [gain, offset, doubt] : steps_) {
    const Rational own = times(doubt, 1 + size);
    drift = times(gain, drift) + own;
    size = times(gain, size) + offset + ceiling(own);
  }
  return drift;
}

Rational Drift::at(const Matrix& inputs, std::size_t row) const {
  return steps_.empty() ? 0 : within(largest_magnitude(inputs, row));
}

}  // namespace hullproof_check
