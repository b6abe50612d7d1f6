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
Floats read_floats(const Object& claim, const Graph& graph);
std::optional<Floats> read_optional_floats(const Object& claim, const Graph& graph);

/// "In real arithmetic", and the runs that a claim covers too.
std::string name_arithmetic(const std::optional<Floats>& floats);
/// "In real arithmetic", or the one run of float_run.hpp.
std::string name_run(const std::optional<Floats>& floats);
/// For the end of a statement about float runs: what the graph takes a run to round.
std::string name_roundings(const Graph& graph);
/// The same for one about all runs, with those that the model leaves out.
std::string name_model(const Graph& graph);

}  // namespace hullproof_check
