// L2 pooling: the root of a weighted sum of squares is a length, and moves no further than its
// vector does. So it has a bound, though neither a square nor a root has one alone.
#pragma once

#include "hullproof/model/graph.hpp"

namespace hullproof {

/// The squared distance at the roots is at most `factor` times that at `from`, which is squared.
struct PooledLengths {
  std::size_t from;
  Rational factor;
};

/// Nothing unless the node takes the roots of such sums.
std::optional<PooledLengths> pooled_lengths(const Graph& graph, std::size_t node);

}  // namespace hullproof
