// Any piecewise-linear network as a file holds it (docs/networks.md).
#pragma once

#include <set>

#include "hullproof/floats/probabilities.hpp"
#include "hullproof/io/networks/network_limits.hpp"
#include "hullproof/io/properties/vnnlib_declaration.hpp"
#include "hullproof/model/box.hpp"
#include "hullproof/model/folding.hpp"

namespace hullproof {

/// The output of an activation or a pool.
struct NamedLayer {
  /// As the file names the step.
  std::string name;
  std::size_t node;
};

/// What a file gives in the place of a classifier's scores.
enum class FileOutput { scores, activated, label };

/// The input or an output of an ONNX file.
struct FileTensor {
  std::string name;
  /// As "float32"; empty if it holds no numbers.
  std::string type;
  std::optional<ModelShape> shape;
};

struct FileTensors {
  FileTensor input;
  /// The first that is no label, or else the first.
  FileTensor output;
  std::size_t outputs = 1;
  /// The float types in which the nodes compute, and those to which a Cast rounds.
  std::set<std::string> types;
  std::set<std::string> narrowings;
};

struct StoredGraph {
  /// The real function up to the scores, folded for speed. If there is a `chain`, this equals its
  /// graph_of.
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
  /// A .nnet file clips its inputs to this box, which the graphs do only `with_clipping`.
  std::optional<Box> input_box = {};
  /// What a user should know of how the file was read.
  std::vector<std::string> notices = {};
  /// Without the batch, such as {3, 32, 32}.
  std::vector<std::size_t> input_shape = {};
  /// What the file applies to the outputs of the graphs.
  LastActivation last_activation = LastActivation::none;
  /// What its output is. Another output may hold the activation's results.
  FileOutput gives = FileOutput::scores;
  /// With a binary_sigmoid: whether the file gives the second class's value alone.
  bool gives_one_probability = false;
  std::optional<FileTensors> tensors = {};
  /// The activations of `program`, in order.
  std::vector<NonlinearStep> steps = {};

  /// Throws InputError unless the network is a chain.
  const Network& network() const;
};

/// From the steps of a file, each with its own roundings alone.
StoredGraph stored_graph(const Graph& program, std::size_t output,
                         std::vector<NonlinearStep> steps);
StoredGraph stored_graph(Network network, std::vector<std::string> class_names = {});
/// A graph that is given whole, and so is its own program. Each rectifier is a layer.
StoredGraph stored_graph(const Graph& graph);
/// The network with the clipping to its `input_box` as nodes of its own. It is no chain.
StoredGraph with_clipping(const StoredGraph& stored);
/// The network as its `program`, with a layer for each step.
StoredGraph step_by_step(const StoredGraph& stored);

}  // namespace hullproof
