// The same function in fewer nodes, and as a chain of dense layers where it is one.
#pragma once

#include "hullproof/model/graph.hpp"

namespace hullproof {

/// An activation, a pool or another step that is not affine. It is the nodes from `first` to
/// `output`, and folding leaves them as they are.
struct NonlinearStep {
  std::string name;
  /// The node that it reads, or one of them.
  std::size_t source = 0;
  std::size_t output = 0;
  /// Only if the step is t for t ≥ 0 and slope · t below, for each value t of `source`.
  std::optional<Rational> slope;
  std::size_t first = output;
};

struct SteppedGraph {
  Graph graph;
  std::vector<NonlinearStep> steps;
};

/// For each node, whether it is part of a step.
std::vector<bool> nodes_of_steps(const SteppedGraph& stepped);
/// The nodes on which `output` depends.
SteppedGraph without_unread_nodes(const SteppedGraph& stepped, std::size_t output);

enum class Merging {
  /// Where the merged node has no more products. A convolution takes in only a scaling of its
  /// channels, and so keeps its kernel.
  if_cheaper,
  /// As far as the limit on a matrix's size allows.
  always,
};
/// Merges affine nodes into those that read them, exactly.
SteppedGraph folded(const SteppedGraph& stepped, Merging merging);

/// For each node, the most steps on a path to it.
std::vector<std::size_t> depths_of(const SteppedGraph& stepped);
/// Whether no node is a convolution or joins different depths, and the steps of each depth are
/// rectifiers of one slope.
bool is_layered(const SteppedGraph& stepped);
/// A layered graph as a layer for each depth and a linear one, if it has been folded that far.
std::optional<Network> chain_of(const SteppedGraph& stepped);

}  // namespace hullproof
