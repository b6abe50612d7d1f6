// Exporters spell one activation, such as MaxMin, in many nodes: slices, differences, maxima and a
// concatenation. These are the runs of nodes in which such a spelling can lie.
#pragma once

#include "hullproof/model/graph.hpp"

namespace hullproof {

/// The format's limit on how many nodes a proof reaches back.
constexpr std::size_t longest_block = 256;

/// Nodes whose last depends on the input only through `base`. Each is a Maximum, or has short rows.
struct Block {
  std::size_t base = 0;
  /// In decreasing order.
  std::vector<std::size_t> nodes = {};
  bool has_maximum = false;
  /// A value of the base takes more than one way through it.
  bool branches = false;
  /// Some value reads one at another place than its own.
  bool mixes = false;
};

/// Whether the node is affine, has no doubt, and makes each value from a few others by a matrix.
bool has_short_rows(const Node& node);
/// Those with the nearest bases, the nearest first.
std::vector<Block> blocks_ending_at(const Graph& graph, std::size_t node);

}  // namespace hullproof
