#include "hullproof/io/onnx/plan.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>

#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/onnx/subgraphs.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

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

void find_output(const onnx::GraphProto& graph, const Producers& producers,
                 const std::filesystem::path& folder, GraphPlan& plan) {
  std::vector<Ending> endings;
  for (const onnx::ValueInfoProto& output : graph.output())
    endings.push_back(ending_of(output.name(), producers, plan.initializers, folder));
  if (endings.empty()) throw InputError("the model has no output");
  auto chosen = std::ranges::find(endings, true, &Ending::counts_votes);
  if (chosen == endings.end()) chosen = std::ranges::find(endings, false, &Ending::label);
  if (chosen == endings.end()) chosen = endings.begin();
  plan.output = &graph.output(static_cast<int>(chosen - endings.begin()));
  plan.gives = chosen->label                                ? FileOutput::label
               : chosen->activation == LastActivation::none ? FileOutput::scores
                                                            : FileOutput::activated;
  plan.ending = *chosen;
  // The output that shows most of what is done with the scores names the activation.
  const auto rank = [](const Ending& one) { return 2 * (one.left_off != nullptr) + !one.label; };
  for (Ending ending : endings) {
    if (ending.scores != plan.ending.scores) {
      plan.has_other_scores = true;
      continue;
    }
    if (rank(ending) > rank(plan.ending)) std::swap(ending, plan.ending);
    if (plan.ending.class_names.empty()) plan.ending.class_names = ending.class_names;
  }
}

/// Depth first without recursion, as a file can chain any number of nodes.
void order_nodes(const Producers& producers, GraphPlan& plan) {
  std::map<const onnx::NodeProto*, bool> finished;
  // Each with the values that are still to be visited, the first of them last.
  std::vector<std::pair<const onnx::NodeProto*, std::vector<std::string>>> path;
  const auto visit = [&](const std::string& value) {
    const auto producer = producers.find(value);
    if (producer == producers.end()) return;
    const auto [entry, is_new] = finished.emplace(producer->second, false);
    if (is_new) {
      std::ranges::reverse(path.emplace_back(entry->first, values_read_by(*entry->first)).second);
    } else if (!entry->second) {
      throw InputError(describe_node(*entry->first) + " is part of a cycle");
    }
  };
  for (const std::string& result : plan.results) {
    for (visit(result); !path.empty();) {
      auto& [node, unvisited] = path.back();
      if (unvisited.empty()) {
        finished[node] = true;
        plan.nodes.push_back(node);
        path.pop_back();
      } else {
        const std::string next = std::move(unvisited.back());
        unvisited.pop_back();
        visit(next);
      }
    }
  }
}

}  // namespace

GraphPlan plan_graph(const onnx::GraphProto& graph, const std::filesystem::path& folder,
                     const std::vector<std::string>& values) {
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
    plan.inputs.push_back(&input);
  }
  if (plan.inputs.empty()) throw InputError("the model has no input");
  find_output(graph, producers, folder, plan);
  for (const std::string& name : values) {
    const auto is_it = [&](const onnx::ValueInfoProto& input) { return input.name() == name; };
    if (producers.contains(name) || plan.initializers.contains(name) ||
        std::any_of(graph.input().begin(), graph.input().end(), is_it)) {
      continue;
    }
    throw InputError(fmt::format("the model has no value {}", shown(name)));
  }
  plan.results = values.empty() ? std::vector{plan.ending.scores} : values;
  if (!values.empty()) {
    plan.ending = {};
    plan.gives = FileOutput::scores;
  }
  order_nodes(producers, plan);
  return plan;
}

}  // namespace hullproof::tracing
