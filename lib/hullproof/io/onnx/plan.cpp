#include "hullproof/io/onnx/plan.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>

#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/onnx/stored_tensor.hpp"
#include "hullproof/io/onnx/subgraphs.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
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

std::vector<std::string> listed_labels(const onnx::TensorProto& tensor,
                                       const std::filesystem::path& folder) {
  std::vector<std::string> names(tensor.string_data().begin(), tensor.string_data().end());
  if (tensor.data_type() == onnx::TensorProto::STRING) return names;
  const Tensor labels = decode_tensor(tensor, folder);
  for (std::size_t k = 0; k < labels.size(); ++k) names.push_back(to_string(labels.at(k).value));
  return names;
}

std::vector<std::string> attribute_labels(const onnx::NodeProto& node) {
  std::vector<std::string> names;
  for (const onnx::AttributeProto& entry : node.attribute()) {
    if (!entry.name().starts_with("classlabels_")) continue;
    names.insert(names.end(), entry.strings().begin(), entry.strings().end());
    for (const std::int64_t label : entry.ints()) names.push_back(std::to_string(label));
  }
  return names;
}

std::string text_of(const onnx::NodeProto& node, std::string_view name) {
  const onnx::AttributeProto* entry = find_attribute(node, name);
  return entry != nullptr ? entry->s() : "";
}

/// Walks back from one of the model's outputs, through nodes that only present the scores.
class EndingWalk {
 public:
  EndingWalk(const Producers& producers, const GraphPlan& plan, const std::filesystem::path& folder)
      : producers_(producers), plan_(plan), folder_(folder) {}

  Ending from(const std::string& output) {
    ending_ = {.scores = output};
    std::string value = output;
    for (std::size_t steps = 0; steps <= producers_.size(); ++steps) {
      const onnx::NodeProto* node = producer(value);
      if (node == nullptr || ends_at(*node, value) || !step_back(*node, value)) break;
    }
    return ending_;
  }

 private:
  const onnx::NodeProto* producer(const std::string& value) const {
    const auto found = producers_.find(value);
    if (found == producers_.end() || found->second->input().empty()) return nullptr;
    const std::string& domain = found->second->domain();
    return domain.empty() || domain == "ai.onnx" || domain == "ai.onnx.ml" ? found->second
                                                                           : nullptr;
  }

  /// Whether the node turns scores into probabilities, or gives the scores itself.
  bool ends_at(const onnx::NodeProto& node, const std::string& value) {
    const bool classifier = node.op_type() == "LinearClassifier" && node.output_size() == 2;
    const std::string kind = classifier ? text_of(node, "post_transform") : node.op_type();
    if (classifier && value == node.output(0)) {
      whole_ = normalised_ = false;
      ending_.label = true;
    }
    LastActivation activation = LastActivation::none;
    if (kind == "Softmax" || kind == "SOFTMAX") activation = LastActivation::softmax;
    if (kind == "LogSoftmax") activation = LastActivation::log_softmax;
    if (kind == "Sigmoid" || kind == "LOGISTIC") {
      activation =
          normalised_ && !paired_ ? LastActivation::normalised_sigmoids : LastActivation::sigmoid;
    }
    const bool plain = activation == LastActivation::none;
    if (plain && !(classifier && (kind.empty() || kind == "NONE"))) return false;
    if (whole_ || (normalised_ && (plain || kind == "LogSoftmax"))) return true;
    if (paired_ && kind != "Sigmoid") return true;
    ending_.scores = classifier ? node.output(1) : node.input(0);
    ending_.activation = activation;
    ending_.left_off = &node;
    ending_.paired = paired_;
    if (classifier) names_ = attribute_labels(node);
    ending_.class_names = names_;
    if (kind.ends_with("Softmax")) ending_.over_all.push_back(&node);
    return true;
  }

  bool step_back(const onnx::NodeProto& node, std::string& value) {
    const std::string& type = node.op_type();
    value = node.input(0);
    if (type == "Cast") {
      const onnx::AttributeProto* to = find_attribute(node, "to");
      whole_ = whole_ || to == nullptr ||
               (to->i() != onnx::TensorProto::FLOAT && to->i() != onnx::TensorProto::DOUBLE &&
                to->i() != onnx::TensorProto::FLOAT16 && to->i() != onnx::TensorProto::BFLOAT16);
    } else if (type == "ZipMap") {
      ending_.scores = value;
      ending_.class_names = names_ = attribute_labels(node);
    } else if (type == "ArrayFeatureExtractor" && plan_.initializers.contains(value)) {
      names_ = listed_labels(*plan_.initializers.at(value), folder_);
      value = *node.input().rbegin();
      whole_ = true;
    } else if (type == "ArgMax" && !ending_.label) {
      ending_ = {.scores = value, .label = true, .over_all = {&node}, .class_names = names_};
      whole_ = normalised_ = false;
    } else if (type == "Normalizer" && text_of(node, "norm") == "L1") {
      normalised_ = true;
    } else if (is_complement_pair(node) && !paired_) {
      paired_ = true;
      value = node.input(1);
    } else {
      return type == "Identity" || type == "Reshape" || type == "Flatten" || type == "Squeeze" ||
             type == "Unsqueeze";
    }
    return true;
  }

  /// Concat(1 − p, p), as scikit-learn gives the probabilities of two classes.
  bool is_complement_pair(const onnx::NodeProto& node) const {
    if (node.op_type() != "Concat" || node.input_size() != 2) return false;
    const onnx::NodeProto* first = producer(node.input(0));
    if (first == nullptr || first->op_type() != "Sub" || first->input_size() != 2 ||
        first->input(1) != node.input(1) || !plan_.initializers.contains(first->input(0))) {
      return false;
    }
    const Tensor one = decode_tensor(*plan_.initializers.at(first->input(0)), folder_);
    return one.size() == 1 && one.at(0).value == 1;
  }

  const Producers& producers_;
  const GraphPlan& plan_;
  const std::filesystem::path& folder_;
  Ending ending_;
  std::vector<std::string> names_;
  /// What the nodes behind the walk do to the value: make it an integer, divide it by its sum, or
  /// put its complement before it.
  bool whole_ = false;
  bool normalised_ = false;
  bool paired_ = false;
};

void find_output(const onnx::GraphProto& graph, const Producers& producers,
                 const std::filesystem::path& folder, GraphPlan& plan) {
  std::vector<Ending> endings;
  for (const onnx::ValueInfoProto& output : graph.output())
    endings.push_back(EndingWalk(producers, plan, folder).from(output.name()));
  if (endings.empty()) throw InputError("the model has no output");
  auto chosen = std::ranges::find(endings, false, &Ending::label);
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
