#include "hullproof/distances/audit/pooled_lengths.hpp"

#include <algorithm>

namespace hullproof {
namespace {

const Curve* as_curve(const Node& node, Curve::Function function) {
  const auto* curve = node.as<Curve>();
  return curve != nullptr && curve->kind == function ? curve : nullptr;
}

/// The most weight that one square has in all sums together. Nothing if a weight is negative.
std::optional<Rational> heaviest_column(const LinearMap& map) {
  IntegerVector totals(map.columns());
  bool is_negative = false;
  Integer spare;
  for (std::size_t i = 0; i < map.rows() && !is_negative; ++i) {
    map.for_row(i, [&](std::size_t j, std::size_t k) {
      const Integer& weight = map.weights().numerator(k, spare);
      is_negative = is_negative || weight < 0;
      totals[j] += weight;
    });
  }
  if (is_negative) return std::nullopt;
  return fraction(std::ranges::max(totals), map.weights().denominator());
}

}  // namespace

std::optional<PooledLengths> pooled_lengths(const Graph& graph, std::size_t node) {
  const Curve* root = as_curve(graph[node], Curve::Function::sqrt);
  if (root == nullptr) return std::nullopt;
  Rational factor = 1;
  for (std::size_t v = root->source;; v = graph[v].sources()[0]) {
    if (const Curve* square = as_curve(graph[v], Curve::Function::square))
      return PooledLengths{square->source, factor};
    if (graph[v].as<Rectifier>() != nullptr) continue;
    const auto* sum = graph[v].as<Affine>();
    // A doubt could take a true sum below 0.
    if (sum == nullptr || sum->operands.size() != 1 || sum->doubt != 0 ||
        std::ranges::min(sum->bias) < 0) {
      return std::nullopt;
    }
    const std::optional<Rational> heaviest = heaviest_column(sum->operands[0].map);
    if (!heaviest) return std::nullopt;
    factor *= *heaviest;
  }
}

}  // namespace hullproof
