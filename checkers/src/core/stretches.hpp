// What claims have proved about how far a graph's nodes move when its input does.
#pragma once

#include <map>

#include "graph.hpp"

namespace hullproof_check {

struct Stretches {
  const Graph& graph;
  /// By node and operand: a bound on the norm of its map.
  const std::map<std::pair<std::size_t, std::size_t>, Rational>& norms;
  /// By node: a bound on |Δz|/|Δx|, from the network's input to its values.
  const std::map<std::size_t, Rational>& claimed;

  Rational of(std::size_t node) const {
    while (!claimed.contains(node)) {
      const auto source = graph[node].visit([](const auto& op) { return op.keeps_stretch_of(); });
      if (!source) reject("no earlier claim bounds the stretch of node ", node);
      node = *source;
    }
    return claimed.at(node);
  }
};

}  // namespace hullproof_check
