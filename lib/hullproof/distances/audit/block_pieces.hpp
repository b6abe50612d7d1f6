// Bounds across a block that falls into small independent groups, from the slopes of their linear
// pieces: the `pieces` of docs/certificate.md. How the block is spelled does not matter.
#pragma once

#include "hullproof/model/blocks.hpp"

namespace hullproof {

/// The squared distance at the block's end is at most, or at least, `factor` times that at `from`.
struct PiecesProof {
  std::size_t from = 0;
  Rational factor = 0;
  /// The group of each value of `from`, and of each at the end. A lower bound has no `inputs`,
  /// since each value is a group of its own.
  Rows inputs = {};
  Rows outputs = {};
  /// Only of a lower bound. A group's weighted outputs rise at least as fast as its input.
  Vector weights = {};
};

// Both give nothing if a group is too large, and throw OutOfTime.

std::optional<PiecesProof> most_across(const Graph& graph, const Block& block,
                                       const Budget& budget);
/// Its factor is positive.
std::optional<PiecesProof> least_across(const Graph& graph, const Block& block,
                                        const Budget& budget);

}  // namespace hullproof
