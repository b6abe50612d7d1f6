#include "hullproof/formats/onnx_reader.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <random>
#include <utility>

#include "hullproof/formats/number_block.hpp"
#include "hullproof/formats/onnx_writer.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/onnx/operation.hpp"
#include "hullproof/onnx/plan.hpp"
#include "hullproof/onnx/stored_tensor.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace tracing {
namespace {

/// Runs the nodes in order on an input of one shape, and keeps a value only until its last use.
class GraphRun {
 public:
  GraphRun(const GraphPlan& plan, const Shape& shape, std::int64_t opset,
           const std::filesystem::path& folder)
      : context{Tracer(element_count(shape)), opset, folder, plan.ending.left_off}, plan_(plan) {
    ++uses_[plan.ending.scores];
    for (const onnx::NodeProto* node : plan.nodes) {
      for (const std::string& name : node->input()) ++uses_[name];
    }
    values_[plan.input->name()] = {shape, plan.input->type().tensor_type().elem_type()};
    for (const onnx::NodeProto* node : plan.nodes) {
      try {
        run(*node);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", describe_node(*node), error.what()));
      }
    }
    output = value(plan.ending.scores);
    if (output.constant) throw InputError("the output does not depend on the input");
  }

  Context context;
  Tensor output;

 private:
  const Tensor& value(const std::string& name) {
    if (const auto known = values_.find(name); known != values_.end()) return known->second;
    const auto stored = plan_.initializers.find(name);
    if (stored == plan_.initializers.end()) {
      throw InputError(shown(name) + " is no input, dense initializer or output that is read");
    }
    const Tensor& tensor = values_[name] = decode_tensor(*stored->second, context.folder);
    if ((stored_numbers_ += tensor.size()) <= max_weights) return tensor;
    throw InputError(fmt::format("the model is past the limit of {} weights", max_weights));
  }

  void run(const onnx::NodeProto& node) {
    std::vector<const Tensor*> inputs;
    for (const std::string& name : node.input()) {
      inputs.push_back(name.empty() ? nullptr : &value(name));
    }
    for (auto& [place, tensor] : Operation(node, inputs, context).apply()) {
      context.tracer.count(tensor);
      values_[node.output(place)] = std::move(tensor);
    }
    for (const std::string& name : node.input()) {
      if (--uses_[name] == 0) values_.erase(name);
    }
  }

  const GraphPlan& plan_;
  std::map<std::string, std::size_t> uses_;
  std::map<std::string, Tensor> values_;
  std::size_t stored_numbers_ = 0;
};

/// The input's shape, and the axis of unknown length that was taken as a batch of one.
std::pair<Shape, std::optional<std::size_t>> declared_shape(const onnx::ValueInfoProto& input) {
  const onnx::TypeProto::Tensor& tensor = input.type().tensor_type();
  Shape shape;
  Shape unknown;
  for (const auto& axis : tensor.shape().dim()) {
    if (axis.dim_value() <= 0) unknown.push_back(shape.size());
    shape.push_back(std::max<std::int64_t>(axis.dim_value(), 1));
  }
  if (!tensor.has_shape() || unknown.size() > 1) {
    throw InputError(fmt::format("the input {} needs a length for every axis but the batch",
                                 shown(input.name())));
  }
  if (!element_type(tensor.elem_type()).format) {
    throw InputError(fmt::format("the input {} holds integers, not floats", shown(input.name())));
  }
  require_size(1, element_count(shape));
  return {shape, unknown.empty() ? std::nullopt : std::optional(unknown[0])};
}

std::int64_t standard_opset(const onnx::ModelProto& model) {
  for (const onnx::OperatorSetIdProto& opset : model.opset_import()) {
    if (opset.domain().empty() || opset.domain() == "ai.onnx") return opset.version();
  }
  const auto& nodes = model.graph().node();
  const auto classical = [](const onnx::NodeProto& node) { return node.domain() == "ai.onnx.ml"; };
  if (!model.opset_import().empty() && std::all_of(nodes.begin(), nodes.end(), classical)) return 1;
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

/// The run on one row, if the first axis is a batch, as in a model that was exported from an
/// example. The model must then give several rows what it gives each alone.
std::optional<GraphRun> run_as_batch(const GraphPlan& plan, Shape shape, std::int64_t opset,
                                     const std::filesystem::path& folder) try {
  // A product with a batch repeats its weights for each row, so a large model is tried on fewer.
  constexpr std::size_t trial_products = 2'000'000;
  const std::size_t length = std::exchange(shape[0], 1);
  GraphRun single(plan, shape, opset, folder);
  if (single.output.shape.empty() || single.output.shape[0] != 1) return std::nullopt;
  shape[0] = std::clamp<std::size_t>(trial_products / single.context.tracer.products(), 2, length);
  const GraphRun batch(plan, shape, opset, folder);
  // Signs and sizes vary, so that a value which moves to another row or place shows.
  std::minstd_rand random;  // NOLINT(cert-msc51-cpp): reading must be repeatable.
  std::vector<std::int16_t> cells(element_count(shape));
  for (int trial = 0; trial < 4; ++trial) {
    for (std::int16_t& cell : cells)
      cell = static_cast<std::int16_t>(random() % 2048 - 512 * trial);
    const auto outputs = [&](const GraphRun& run) {
      const Graph& program = run.context.tracer.program();
      const Coordinates rows = evaluate(program, {program.inputs(), cells, 256}, run.output.node);
      Vector all;
      for (std::size_t row = 0; row < rows.size(); ++row) {
        std::ranges::move(rows.point(row), std::back_inserter(all));
      }
      return all;
    };
    if (outputs(single) != outputs(batch)) return std::nullopt;
  }
  return single;
} catch (const InputError&) {
  return std::nullopt;  // The whole tensor is one input then, or the same fault comes again.
}

void require_over_all(const onnx::NodeProto& node, const Shape& scores, std::int64_t opset) {
  const bool picks = node.op_type() == "ArgMax";
  const onnx::AttributeProto* given = find_attribute(node, "axis");
  const std::int64_t otherwise = picks ? 0 : opset < 13 ? 1 : -1;
  const std::int64_t axis = given != nullptr ? given->i() : otherwise;
  const auto rank = static_cast<std::int64_t>(scores.size());
  if (-rank <= axis && axis < rank) {
    // Before opset 13, a Softmax runs over its axis and all later ones.
    const auto first = scores.begin() + axis_index(axis, rank);
    const Shape spanned(first, picks || opset >= 13 ? first + 1 : scores.end());
    if (element_count(spanned) == element_count(scores)) return;
  }
  throw InputError(
      fmt::format("{} can be left off only if it is over all outputs, and its axis {} "
                  "is not, in the shape {}",
                  describe_node(node), axis, shape_text(scores)));
}

/// Leaves the ending off, and says so. One score becomes two, so that the largest is the class.
LastActivation leave_off(const Ending& ending, GraphRun& run) {
  Context& context = run.context;
  for (const onnx::NodeProto* node : ending.over_all) {
    require_over_all(*node, run.output.shape, context.opset);
  }
  if (ending.activation == LastActivation::none) return ending.activation;
  const std::string name = describe_node(*ending.left_off);
  if (ending.activation == LastActivation::sigmoid && run.output.size() == 1) {
    const Tensor zero = scalar_tensor(0, run.output.type);
    run.output = context.tracer.select({&zero, &run.output}, {{1, 2}, {0, 1}});
    context.notices.insert(name + " is left off: the outputs are 0 and its input, one a class");
    return LastActivation::binary_sigmoid;
  }
  if (ending.paired) throw InputError(name + " has several outputs, each with its complement");
  context.notices.insert(ending.left_off->op_type() == "LinearClassifier"
                             ? name + " is read without its post_transform: the outputs are scores"
                             : name + " is left off: the network ends before it");
  return ending.activation;
}

StoredGraph read_model(const onnx::ModelProto& model, const std::filesystem::path& folder) {
  const GraphPlan plan = plan_graph(model.graph(), folder);
  for (const onnx::NodeProto* node : plan.nodes) require_known_operator(*node);
  if (plan.outputs > 1) {
    throw InputError(fmt::format("the model has {} outputs, and a network has one", plan.outputs));
  }
  const std::int64_t opset = standard_opset(model);
  auto [shape, batch_axis] = declared_shape(*plan.input);
  const bool may_be_batch = !batch_axis && shape.size() > 1 && shape[0] > 1;
  std::optional<GraphRun> run =
      may_be_batch ? run_as_batch(plan, shape, opset, folder) : std::nullopt;
  if (run) {
    run->context.notices.insert(
        fmt::format("the input's first axis, of length {}, is a batch", shape[0]));
    shape[0] = 1;
  } else {
    run.emplace(plan, shape, opset, folder);
  }
  if (batch_axis || (shape.size() > 1 && shape[0] == 1)) {
    shape.erase(shape.begin() + batch_axis.value_or(0));
  }
  const LastActivation last = leave_off(plan.ending, *run);
  const Context& context = run->context;
  StoredGraph stored =
      stored_graph(context.tracer.program(), run->output.node, context.tracer.steps());
  stored.input_shape = shape;
  stored.last_activation = last;
  stored.gives_one_probability = last == LastActivation::binary_sigmoid && !plan.ending.paired &&
                                 plan.ending.left_off->op_type() == "Sigmoid";
  stored.rounded_factors = context.rounded_factors;
  stored.notices.assign(context.notices.begin(), context.notices.end());
  stored.class_names = plan.ending.class_names;
  if (stored.class_names.empty()) stored.class_names = metadata_classes(model);
  if (stored.class_names.size() != stored.graph.outputs() ||
      !std::ranges::all_of(stored.class_names, is_utf8)) {
    stored.class_names.clear();
  }
  return stored;
}

}  // namespace
}  // namespace tracing

StoredGraph read_onnx_graph(std::string_view bytes, const std::filesystem::path& folder) {
  onnx::ModelProto model;
  if (bytes.size() > INT_MAX || !model.ParseFromArray(bytes.data(), bytes.size()) ||
      !model.has_graph()) {
    throw InputError("is not an ONNX model, a .nnet file or JSON, or it is truncated");
  }
  return tracing::read_model(model, folder);
}

StoredNetwork read_onnx(std::string_view bytes, const std::filesystem::path& folder,
                        Reading reading) {
  return stored_chain(read_onnx_graph(bytes, folder), reading);
}

}  // namespace hullproof
