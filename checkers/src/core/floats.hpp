// The model of a float run. Each value of an affine node whose `roundings` is not 0 may err by
//     γ(k) · (Σ |w||x| + |b|) + 8k · tiny · (1 + Σ |w| + Σ |x|),   γ(k) = ku / (1 − ku),
// where the sums are over the weights w that are not 0, k is `roundings` plus their number, x are
// the run's own values, and tiny is the smallest normal number. The second term covers underflow,
// also where subnormal numbers are flushed. The model holds while the inputs, the weights and
// Σ |w||x| + |b| are below `huge`.
#pragma once

#include "graph.hpp"

namespace hullproof_check {

struct Floats {
  std::string name;
  /// u = 2^−digits.
  std::size_t digits;
  /// huge = 2^top, and tiny = 2^(1 − top).
  std::size_t top;

  Integer huge() const { return Integer(1) << top; }

  /// Rejects a k for which γ(k) would pass 1.
  Rational gamma(std::size_t k) const {
    require(2 * k <= std::size_t{1} << digits, "a sum is too long for ", name);
    return fraction(k, (Integer(1) << digits) - k);
  }
};

/// From a claim's `precision`. Rejects a graph that does not say how each node is computed, or
/// whose weights are too large.
inline Floats read_floats(const Object& claim, const Graph& graph) {
  const std::string_view name = claim.text("precision");
  if (name != "float32" && name != "float64") reject("unknown precision ", quote(name));
  Floats floats = name == "float32" ? Floats{"float32", 24, 127} : Floats{"float64", 53, 1023};
  for (std::size_t v = 1; v < graph.size(); ++v) {
    require(graph[v].rectifies || graph[v].roundings, "node ", v, " has no roundings");
    for (const auto& [node, map] : graph[v].operands) {
      if (graph[v].roundings == 0U || map->weights().bits() <= floats.top) continue;
      const Integer limit = floats.huge() * map->weights().denominator();
      for (std::size_t place = 0; place < map->places(); ++place) {
        require(abs(map->numerator(place)) < limit, "a weight of node ", v, " may overflow");
      }
    }
  }
  return floats;
}

inline std::optional<Floats> read_optional_floats(const Object& claim, const Graph& graph) {
  return claim.has("precision") ? std::optional(read_floats(claim, graph)) : std::nullopt;
}

/// "in real arithmetic", and the runs that a claim covers too.
inline std::string name_arithmetic(const std::optional<Floats>& floats) {
  return "In real arithmetic" + (floats ? " and in every " + floats->name + " run" : "");
}

/// "In real arithmetic", or the one run of float_run.hpp.
inline std::string name_run(const std::optional<Floats>& floats) {
  return floats ? "In a " + floats->name + " run that adds in order" : "In real arithmetic";
}

}  // namespace hullproof_check
