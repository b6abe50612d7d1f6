#include "hullproof/formats/onnx_graph.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <set>

#include "hullproof/formats/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

using Producers = std::map<std::string, const onnx::NodeProto*>;

Producers find_producers(const onnx::GraphProto& graph) {
  Producers producers;
  for (const onnx::NodeProto& node : graph.node()) {
    for (const std::string& output : node.output()) {
      if (!output.empty() && !producers.emplace(output, &node).second) {
        throw InputError(fmt::format("two nodes give the value {}", shown(output)));
      }
    }
  }
  return producers;
}

std::vector<std::string> listed_labels(const onnx::TensorProto& tensor) {
  std::vector<std::string> names(tensor.string_data().begin(), tensor.string_data().end());
  for (const std::int32_t label : tensor.int32_data()) names.push_back(std::to_string(label));
  for (const std::int64_t label : tensor.int64_data()) names.push_back(std::to_string(label));
  return names;
}

/// The Softmax that an output comes from, through nodes that only present its result.
const onnx::NodeProto* softmax_before(std::string value, const Producers& producers,
                                      GraphPlan& plan) {
  const std::set<std::string> presenting = {"Identity", "Cast",   "Reshape",
                                            "ArgMax",   "ZipMap", "ArrayFeatureExtractor"};
  for (std::size_t steps = 0; steps <= producers.size() && producers.contains(value); ++steps) {
    const onnx::NodeProto& node = *producers.at(value);
    const std::string& type = node.op_type();
    if (node.input().empty()) break;
    if (type == "Softmax" || type == "LogSoftmax") return &node;
    if (!presenting.contains(type)) break;
    value = node.input(0);
    if (type != "ArrayFeatureExtractor") continue;
    if (plan.initializers.contains(value)) {
      plan.class_names = listed_labels(*plan.initializers.at(value));
    }
    value = *node.input().rbegin();
  }
  return nullptr;
}

void find_output(const onnx::GraphProto& graph, const Producers& producers, GraphPlan& plan) {
  std::set<std::string> outputs;
  for (const onnx::ValueInfoProto& output : graph.output()) {
    const onnx::NodeProto* softmax = softmax_before(output.name(), producers, plan);
    if (softmax != nullptr) plan.softmax = softmax;
    outputs.insert(softmax != nullptr ? softmax->input(0) : output.name());
  }
  if (outputs.empty()) throw InputError("the model has no output");
  plan.output = *outputs.begin();
  plan.outputs = outputs.size();
}

/// Depth first without recursion, as a file can chain any number of nodes.
void order_nodes(const Producers& producers, GraphPlan& plan) {
  std::map<const onnx::NodeProto*, bool> finished;
  std::vector<std::pair<const onnx::NodeProto*, int>> path;
  const auto visit = [&](const std::string& value) {
    const auto producer = producers.find(value);
    if (producer == producers.end()) return;
    const auto [entry, is_new] = finished.emplace(producer->second, false);
    if (is_new) return path.push_back({producer->second, 0});
    if (!entry->second) throw InputError(describe_node(*entry->first) + " is part of a cycle");
  };
  visit(plan.output);
  while (!path.empty()) {
    const onnx::NodeProto* node = path.back().first;
    if (const int next = path.back().second++; next < node->input_size()) {
      visit(node->input(next));
    } else {
      finished[node] = true;
      plan.nodes.push_back(node);
      path.pop_back();
    }
  }
}

}  // namespace

std::string describe_node(const onnx::NodeProto& node) {
  const bool named = !node.name().empty() || node.output().empty();
  return fmt::format("node {} of type {}", shown(named ? node.name() : node.output(0)),
                     shown(node.op_type()));
}

GraphPlan plan_graph(const onnx::GraphProto& graph) {
  GraphPlan plan;
  const Producers producers = find_producers(graph);
  const auto require_new = [&](const std::string& name) {
    if (!producers.contains(name) && !plan.initializers.contains(name)) return;
    throw InputError(fmt::format("the value {} is given twice", shown(name)));
  };
  for (const onnx::TensorProto& tensor : graph.initializer()) {
    require_new(tensor.name());
    plan.initializers[tensor.name()] = &tensor;
  }
  for (const onnx::ValueInfoProto& input : graph.input()) {
    if (plan.initializers.contains(input.name())) continue;
    require_new(input.name());
    if (plan.input != nullptr) {
      throw InputError(fmt::format("the model has the inputs {} and {}, and a network has one",
                                   shown(plan.input->name()), shown(input.name())));
    }
    plan.input = &input;
  }
  if (plan.input == nullptr) throw InputError("the model has no input");
  find_output(graph, producers, plan);
  order_nodes(producers, plan);
  return plan;
}

}  // namespace hullproof
