// One use of the rule for regions: a linear form, and the choices with which it is pulled back.
#pragma once

#include "cases.hpp"
#include "floats.hpp"
#include "region.hpp"

namespace hullproof_check {

/// What a proof is about. The last node of `graph` is that of the cases.
struct Problem {
  const Graph& graph;
  const Cases& cases;
  const Region& region;
  const std::optional<Floats>& floats;
};

/// One value of a node.
struct Place {
  std::uint32_t node;
  std::uint32_t unit;
};

/// The weight of a form that names none.
constexpr int unit_weight = 1 << 30;
/// A slope is a multiple of 1 / slope_steps from 0 to 1.
constexpr int slope_steps = 64;

/// The default slope through a kink rises from 0 to 1 while the chord's slope passes 1/2, and this
/// many times as fast. A jump there would let the last bit of a bound decide a proof.
constexpr int steepness = 16;

struct Step {
  /// The form is the sum of weights[k] times the value first + k of `node`.
  std::size_t node = 0;
  std::size_t first = 0;
  std::vector<Integer> weights = {};
  /// At rectifiers and at the input: slopes in place of the default ones.
  std::vector<std::pair<Place, int>> slopes = {};
  /// There too: integers that are added to the coefficient passed on, or that replace it.
  struct Change {
    Place place;
    Integer amount;
    bool replaces;
  };
  std::vector<Change> changes = {};
};

/// The node whose bounds give those of v: itself, unless it is a rectifier.
inline std::size_t bounded_node(const Graph& graph, std::size_t v) {
  while (graph[v].rectifies) v = *graph[v].rectifies;
  return v;
}

}  // namespace hullproof_check
