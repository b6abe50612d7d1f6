// Several runs in one graph: networks side by side, and their units in pairs.
#pragma once

#include "hullproof/model/graph.hpp"

namespace hullproof {

struct SideRun {
  const Graph* graph;
  /// For each of its inputs, that of the whole.
  Rows reads;
  /// Runs of one file have the same irrational weights wherever they list the same ones.
  std::size_t file = 0;
};

/// The graph that gives the outputs of the runs, one after another. With `shares`, a node that two
/// of them have in common stands once, which is true of real arithmetic alone.
Graph side_by_side(std::span<const SideRun> runs, std::size_t inputs, bool shares);

/// *Twins* are two rectifiers, or two curves of one kind, that are as wide and have as many such
/// nodes before them. Each pair gives the earlier node and the later.
std::vector<std::pair<std::size_t, std::size_t>> twins_of(const Graph& graph);
/// Of two graphs of one function, the one in which to pair. Folding may merge twins into one node.
const Graph& with_more_twins(const Graph& folded, const Graph& as_read);
/// The same function, in which each later twin is the earlier one plus their difference.
Graph with_paired_twins(const Graph& graph);

}  // namespace hullproof
