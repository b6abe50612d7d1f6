// The structure of an ONNX graph: its one input, the value that is the network's output, and the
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
  const onnx::ValueInfoProto* input = nullptr;
  Ending ending;
  /// The first output that is no label, or else the first, and what it is of the scores.
  const onnx::ValueInfoProto* output = nullptr;
  FileOutput gives = FileOutput::scores;
  /// How many different scores the outputs come from, of which `ending` has one.
  std::size_t outputs = 0;
  std::vector<const onnx::NodeProto*> nodes;
  std::map<std::string, const onnx::TensorProto*> initializers;
};

/// External data must lie within `folder`. Throws InputError.
GraphPlan plan_graph(const onnx::GraphProto& graph, const std::filesystem::path& folder);

}  // namespace hullproof::tracing
