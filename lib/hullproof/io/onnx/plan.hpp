// The structure of an ONNX graph: its inputs, the values that are the network's output, and the
// nodes between them in an order that can be run.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "hullproof/io/networks/stored_graph.hpp"

namespace onnx {
class GraphProto;
class NodeProto;
class TensorProto;
class ValueInfoProto;
}  // namespace onnx

namespace hullproof::tracing {

/// The end of a classifier, which is left off: probabilities, and the nodes that pick a label.
struct Ending {
  /// The value before it, which is the network's output.
  std::string scores = {};
  LastActivation activation = LastActivation::none;
  const onnx::NodeProto* left_off = nullptr;
  /// The model gives 1 − p beside the probability p of its Sigmoid.
  bool paired = false;
  bool label = false;
  /// Softmax and ArgMax nodes, whose axis must hold all the scores.
  std::vector<const onnx::NodeProto*> over_all = {};
  std::vector<std::string> class_names = {};
};

struct GraphPlan {
  std::vector<const onnx::ValueInfoProto*> inputs;
  Ending ending;
  /// The first output that is no label, or else the first, and what it is of the scores.
  const onnx::ValueInfoProto* output = nullptr;
  FileOutput gives = FileOutput::scores;
  /// Whether some output comes from other scores than those of `ending`.
  bool has_other_scores = false;
  /// The values that make up the network's output.
  std::vector<std::string> results;
  std::vector<const onnx::NodeProto*> nodes;
  std::map<std::string, const onnx::TensorProto*> initializers;
};

/// With `values`, those are the results and no ending is left off. External data must lie within
/// `folder`. Throws InputError.
GraphPlan plan_graph(const onnx::GraphProto& graph, const std::filesystem::path& folder,
                     const std::vector<std::string>& values);

}  // namespace hullproof::tracing
