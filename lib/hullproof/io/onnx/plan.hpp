// The structure of an ONNX graph: its inputs, the values that are the network's output, and the
// nodes between them in an order that can be run.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "hullproof/io/networks/stored_graph.hpp"
#include "hullproof/io/onnx/ending.hpp"

namespace onnx {
class GraphProto;
class ValueInfoProto;
}  // namespace onnx

namespace hullproof::tracing {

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
  Initializers initializers;
};

/// With `values`, those are the results and no ending is left off. External data must lie within
/// `folder`. Throws InputError.
GraphPlan plan_graph(const onnx::GraphProto& graph, const std::filesystem::path& folder,
                     const std::vector<std::string>& values);

}  // namespace hullproof::tracing
