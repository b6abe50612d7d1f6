// The same function in fewer nodes, which is what searches in real arithmetic work on.
#pragma once

#include "hullproof/model/graph.hpp"

namespace hullproof {

/// An activation, a pool or another step of a file that is not affine. It is the nodes from `first`
/// to `output`, and folding leaves them as they are.
struct NonlinearStep {
  std::string name;
  /// The node that it reads, or one of them.
  std::size_t source = 0;
  std::size_t output = 0;
  /// Only if the step is t for t ≥ 0 and slope · t below, for each value t of `source`.
  std::optional<Rational> slope;
  std::size_t first = output;
  /// The clipping of a file's inputs is none.
  bool is_layer = true;
};

struct SteppedGraph {
  Graph graph;
  std::vector<NonlinearStep> steps;
};

/// For each node, whether it is part of a step.
std::vector<bool> nodes_of_steps(const SteppedGraph& stepped);
/// The nodes on which `output` depends.
SteppedGraph without_unread_nodes(const SteppedGraph& stepped, std::size_t output);

/// The output of an activation or a pool.
struct NamedLayer {
  /// As the file names the step.
  std::string name;
  std::size_t node;
  bool is_pool = false;
};

struct LayeredGraph {
  Graph graph;
  /// In order. The rectifiers inside a Clip or a leaky unit are not among them.
  std::vector<NamedLayer> layers;

  /// The layers, with or without the pools, and then the output if it is none of them. In a chain,
  /// these are all its layers, also the linear ones.
  std::vector<NamedLayer> stages(bool with_pools) const;
  /// The output of the last layer, or of the graph if it has none.
  std::size_t last_hidden() const { return layers.empty() ? graph.last() : layers.back().node; }
};

/// The graph as it is, with a layer for each step.
LayeredGraph layered(SteppedGraph stepped);
/// Merges affine nodes into those that read them, exactly. If the function is a chain of dense
/// layers, the result has the nodes of its graph_of. Otherwise a merge must save products; a
/// convolution then takes in only a scaling of its channels, and so keeps its kernel.
LayeredGraph folded(const SteppedGraph& stepped);

}  // namespace hullproof
