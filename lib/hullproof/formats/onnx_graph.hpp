// The structure of an ONNX graph: its one input, the value that is the network's output, and the
// nodes between them in an order that can be run.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace onnx {
class GraphProto;
class NodeProto;
class TensorProto;
class ValueInfoProto;
}  // namespace onnx

namespace hullproof {

struct GraphPlan {
  const onnx::ValueInfoProto* input = nullptr;
  std::string output;
  /// How many different results the graph has, of which `output` is one.
  std::size_t outputs = 0;
  std::vector<const onnx::NodeProto*> nodes;
  std::map<std::string, const onnx::TensorProto*> initializers;
  /// A last Softmax or LogSoftmax, which is left off with the nodes that pick a label after it.
  const onnx::NodeProto* softmax = nullptr;
  /// From those nodes, as scikit-learn's models have them.
  std::vector<std::string> class_names;
};

/// Throws InputError.
GraphPlan plan_graph(const onnx::GraphProto& graph);
/// Its name and type, for a message.
std::string describe_node(const onnx::NodeProto& node);

}  // namespace hullproof
