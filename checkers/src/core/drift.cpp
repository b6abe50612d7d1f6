#include "drift.hpp"

namespace hullproof_check {

Drift::Drift(const Graph& graph) {
  if (!has_doubts(graph)) return;
  for (const Node& node : graph) {
    if (auto step = node.visit([](const auto& op) { return op.drift(); }))
      steps_.push_back(std::move(*step));
  }
}

Rational Drift::within(Rational size) const {
  Rational drift = 0;
  for (const auto& [gain, offset, doubt] : steps_) {
    const Rational own = times(doubt, 1 + size);
    drift = times(gain, drift) + own;
    size = times(gain, size) + offset + ceiling_of(own);
  }
  return drift;
}

Rational Drift::at(const Matrix& inputs, std::size_t row) const {
  return steps_.empty() ? 0 : within(largest_magnitude(inputs, row));
}

}  // namespace hullproof_check
