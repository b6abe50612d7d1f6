// A chain of dense layers is the network of the paper's theorems. This finds one in a graph.
#pragma once

#include "hullproof/model/graph.hpp"

namespace hullproof {

/// One layer of a chain, among the nodes of its graph_of.
struct ChainLayer {
  /// The affine node that holds its weights, and its last node.
  std::size_t sum;
  std::size_t end;
  Activation activation = Activation::linear;
  Rational slope = 0;
};

/// None unless the graph has the nodes that graph_of makes. It reads no layer's weights.
std::vector<ChainLayer> chain_layers(const Graph& graph);
/// The inverse of graph_of.
std::optional<Network> chain_of(const Graph& graph);
/// Whether a float run of the graph is one of a chain too.
bool runs_as_chain(const Graph& graph);

}  // namespace hullproof
