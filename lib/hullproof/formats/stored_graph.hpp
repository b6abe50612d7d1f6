// Any piecewise-linear network as a file holds it (docs/networks.md).
#pragma once

#include "hullproof/exact/precision.hpp"
#include "hullproof/formats/stored_network.hpp"
#include "hullproof/model/folding.hpp"
#include "hullproof/rounding/probabilities.hpp"

namespace hullproof {

/// The output of an activation or a pool.
struct NamedLayer {
  /// As the file names the step.
  std::string name;
  std::size_t node;
};

struct StoredGraph {
  /// The real function, folded for speed. If there is a `chain`, this equals its graph_of.
  Graph graph;
  /// The same function with a node for each step of the file, and with Node::roundings. Those
  /// cover a run that fuses a scaling with a product, or a product with the sums that follow it.
  Graph program;
  /// The same function again, if it is a chain of dense layers.
  std::optional<Network> chain = {};
  /// Nodes of `graph`, in order. The rectifiers inside a pool, a Clip or a Max are not among them.
  std::vector<NamedLayer> layers = {};
  /// One an output, or none.
  std::vector<std::string> class_names = {};
  /// A .nnet file clips its inputs to this box, which the graphs do not do themselves.
  std::optional<Box> input_box = {};
  /// Where the graphs differ from what the file computes.
  std::vector<std::string> notices = {};
  /// Without the batch, such as {3, 32, 32}.
  std::vector<std::size_t> input_shape = {};
  /// What the file applies to the outputs of the graphs.
  LastActivation last_activation = LastActivation::none;
  /// After a binary_sigmoid: whether the file gives the second probability alone.
  bool gives_one_probability = false;
  /// The precision to which irrational factors, as of a BatchNormalization, were rounded. The
  /// roundings of `program` cover that difference only for runs that are no wider.
  std::optional<Precision> rounded_factors = {};
  /// The activations of `program`, in order.
  std::vector<NonlinearStep> steps = {};

  /// Throws InputError unless the network is a chain.
  const Network& network() const;
};

/// From the steps of a file, each with its own roundings alone.
StoredGraph stored_graph(const Graph& program, std::size_t output,
                         std::vector<NonlinearStep> steps);
StoredGraph stored_graph(StoredNetwork stored);
/// A graph that is given whole, and so is its own program. Each rectifier is a layer.
StoredGraph stored_graph(const Graph& graph);
/// Throws InputError unless the network is a chain.
StoredNetwork stored_chain(StoredGraph stored, Reading reading = Reading::function);

}  // namespace hullproof
