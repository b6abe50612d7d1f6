#include "hullproof/formats/onnx_reader.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>

#include "hullproof/formats/onnx_graph.hpp"
#include "hullproof/formats/onnx_operators.hpp"
#include "hullproof/formats/onnx_tensor.hpp"
#include "hullproof/formats/onnx_writer.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Runs the nodes in order, and keeps a value only until its last use.
class GraphRun {
 public:
  GraphRun(const GraphPlan& plan, const OperatorContext& context) : plan_(plan), context_(context) {
    ++uses_[plan.output];
    for (const onnx::NodeProto* node : plan.nodes) {
      for (const std::string& name : node->input()) ++uses_[name];
    }
  }

  Tensor output(const Shape& input_shape) {
    values_[plan_.input->name()] = context_.tracer.input(input_shape);
    for (const onnx::NodeProto* node : plan_.nodes) {
      try {
        run(*node);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", describe_node(*node), error.what()));
      }
    }
    return value(plan_.output);
  }

 private:
  const Tensor& value(const std::string& name) {
    if (const auto known = values_.find(name); known != values_.end()) return known->second;
    const auto stored = plan_.initializers.find(name);
    if (stored == plan_.initializers.end()) {
      throw InputError(shown(name) + " is no input, dense initializer or first output of a node");
    }
    Tensor& tensor = values_[name] = decode_tensor(*stored->second, context_.folder);
    if ((stored_numbers_ += tensor.elements.size()) <= max_weights) return tensor;
    throw InputError(fmt::format("the model is past the limit of {} weights", max_weights));
  }

  void run(const onnx::NodeProto& node) {
    std::vector<const Tensor*> inputs;
    for (const std::string& name : node.input()) {
      inputs.push_back(name.empty() ? nullptr : &value(name));
    }
    values_[node.output(0)] = apply_operator(node, inputs, context_);
    for (const std::string& name : node.input()) {
      if (--uses_[name] == 0) values_.erase(name);
    }
  }

  const GraphPlan& plan_;
  const OperatorContext& context_;
  std::map<std::string, std::size_t> uses_;
  std::map<std::string, Tensor> values_;
  std::size_t stored_numbers_ = 0;
};

/// The input's shape, and whether an axis of unknown length was taken as a batch of one.
std::pair<Shape, bool> declared_shape(const onnx::ValueInfoProto& input) {
  const onnx::TypeProto::Tensor& tensor = input.type().tensor_type();
  Shape shape;
  std::size_t unknown = 0;
  for (const auto& axis : tensor.shape().dim()) {
    if (axis.dim_value() <= 0) ++unknown;
    shape.push_back(std::max<std::int64_t>(axis.dim_value(), 1));
  }
  if (!tensor.has_shape() || unknown > 1) {
    throw InputError(fmt::format("the input {} needs a length for every axis but the batch",
                                 shown(input.name())));
  }
  if (float_type_bits(tensor.elem_type()) == 0) {
    throw InputError(fmt::format("the input {} holds integers, not floats", shown(input.name())));
  }
  return {shape, unknown == 1};
}

std::int64_t standard_opset(const onnx::ModelProto& model) {
  for (const onnx::OperatorSetIdProto& opset : model.opset_import()) {
    if (opset.domain().empty() || opset.domain() == "ai.onnx") return opset.version();
  }
  // The field comes after the graph, so a file that is cut there still parses.
  throw InputError("names no ONNX operator set; it may be truncated");
}

std::vector<std::string> metadata_classes(const onnx::ModelProto& model) {
  for (const onnx::StringStringEntryProto& entry : model.metadata_props()) {
    if (entry.key() != onnx_classes_key) continue;
    const auto names = nlohmann::json::parse(entry.value(), nullptr, false);
    if (names.is_array() && std::all_of(names.begin(), names.end(),
                                        [](const auto& name) { return name.is_string(); })) {
      return names;
    }
  }
  return {};
}

}  // namespace

StoredNetwork read_onnx(std::string_view bytes, const std::filesystem::path& folder,
                        Reading reading) {
  onnx::ModelProto model;
  if (bytes.size() > INT_MAX || !model.ParseFromArray(bytes.data(), bytes.size()) ||
      !model.has_graph()) {
    throw InputError("is not an ONNX model, a .nnet file or JSON, or it is truncated");
  }
  const GraphPlan plan = plan_graph(model.graph());
  for (const onnx::NodeProto* node : plan.nodes) require_known_operator(*node);
  if (plan.outputs > 1) {
    throw InputError(fmt::format("the model has {} outputs, and a network has one", plan.outputs));
  }
  const std::int64_t opset = standard_opset(model);
  std::set<std::string> notices;
  const auto trace = [&](const Shape& shape, bool as_batch) {
    const auto steps = [&](Tracer& tracer) {
      const OperatorContext context{tracer, opset,
                                    float_type_bits(plan.input->type().tensor_type().elem_type()),
                                    folder, notices};
      Tensor output = GraphRun(plan, context).output(shape);
      if (as_batch && (tracer.has_widened() || output.shape.empty() || output.shape[0] != 1)) {
        throw InputError("the first axis is no batch");
      }
      return output;
    };
    return trace_network(steps, reading);
  };

  const auto [shape, has_batch] = declared_shape(*plan.input);
  std::optional<StoredNetwork> stored;
  // A model exported from an example batch fixes that batch's size in its first axis.
  if (!has_batch && shape.size() > 1 && shape[0] > 1) {
    Shape single = shape;
    single[0] = 1;
    try {
      stored = trace(single, true);
      notices.insert(fmt::format("the input's first axis, of length {}, is a batch", shape[0]));
    } catch (const InputError&) {
      notices.clear();  // The whole tensor is one input then, or the same fault comes again.
    }
  }
  if (!stored) stored = trace(shape, false);
  if (plan.softmax != nullptr) {
    notices.insert(describe_node(*plan.softmax) + " is left off: the outputs are its inputs");
  }
  stored->notices.assign(notices.begin(), notices.end());
  stored->class_names = plan.class_names.empty() ? metadata_classes(model) : plan.class_names;
  if (stored->class_names.size() != stored->network.outputs() ||
      !std::ranges::all_of(stored->class_names, is_utf8)) {
    stored->class_names.clear();
  }
  return std::move(*stored);
}

}  // namespace hullproof
