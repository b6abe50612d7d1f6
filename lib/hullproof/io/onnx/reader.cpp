#include "hullproof/io/networks/onnx_reader.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <utility>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/networks/onnx_writer.hpp"
#include "hullproof/io/onnx/batch.hpp"
#include "hullproof/io/points/number_block.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace tracing {
namespace {

ModelShape lengths_of(const onnx::TypeProto::Tensor& tensor) {
  ModelShape shape;
  for (const auto& axis : tensor.shape().dim())
    shape.push_back(axis.dim_value() > 0 ? std::optional(axis.dim_value()) : std::nullopt);
  return shape;
}

/// The input's shape, and the axis of unknown length that was taken as a batch of one.
std::pair<Shape, std::optional<std::size_t>> declared_shape(const onnx::ValueInfoProto& input) {
  const onnx::TypeProto::Tensor& tensor = input.type().tensor_type();
  Shape shape;
  Shape unknown;
  for (const std::optional<std::size_t>& length : lengths_of(tensor)) {
    if (!length) unknown.push_back(shape.size());
    shape.push_back(length.value_or(1));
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

/// The run on one row where the input has a batch, with the shape of a row.
std::pair<GraphRun, Shape> run_on_a_row(const RunSetting& setting,
                                        std::vector<std::string>& notices) {
  auto [shape, open_axis] = declared_shape(*setting.plan.input);
  if (!open_axis && shape.size() > 1 && shape[0] > 1) {
    Shape row = shape;
    row[0] = 1;
    try {
      GraphRun single(setting, row);
      if (is_batch(setting, single, row, 0, shape[0])) {
        notices.push_back(
            fmt::format("the input's first axis, of length {}, is a batch", shape[0]));
        return {std::move(single), Shape(shape.begin() + 1, shape.end())};
      }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the whole tensor is one input.
    }
  }
  GraphRun run(setting, shape);
  if (open_axis && !is_batch(setting, run, shape, *open_axis, std::nullopt)) {
    throw InputError(fmt::format(
        "axis {} of the input {} has no length, and is no batch, since the model mixes values "
        "along it; export the model with a fixed length there",
        *open_axis, shown(setting.plan.input->name())));
  }
  if (open_axis || (shape.size() > 1 && shape[0] == 1))
    shape.erase(shape.begin() + open_axis.value_or(0));
  return {std::move(run), std::move(shape)};
}

void require_over_all(const onnx::NodeProto& node, const Shape& scores, std::int64_t opset) try {
  const auto [first, last] = spanned_axes(node, scores.size(), opset);
  if (element_count({scores.begin() + first, scores.begin() + last}) == element_count(scores))
    return;
  throw InputError(fmt::format("its axis {} is not", first));
} catch (const InputError& error) {
  throw InputError(fmt::format("{} is read only if it is over all outputs, and in the shape {} {}",
                               describe_node(node), shape_text(scores), error.what()));
}

/// One score becomes two, so that the largest is the class.
LastActivation read_ending(const Ending& ending, GraphRun& run) {
  for (const onnx::NodeProto* node : ending.over_all) {
    require_over_all(*node, run.output.shape, run.context.opset);
  }
  if (ending.activation == LastActivation::sigmoid && run.output.size() == 1) {
    const Tensor zero = scalar_tensor(0, run.output.type);
    run.output = run.context.tracer.select({&zero, &run.output}, {{1, 2}, {0, 1}});
    return LastActivation::binary_sigmoid;
  }
  if (!ending.paired) return ending.activation;
  throw InputError(describe_node(*ending.left_off) +
                   " has several outputs, each with its complement");
}

FileTensor file_tensor(const onnx::ValueInfoProto& value) {
  const onnx::TypeProto::Tensor& tensor = value.type().tensor_type();
  const bool is_number = tensor.elem_type() != 0 && tensor.elem_type() != onnx::TensorProto::STRING;
  return {valid_utf8(value.name()), is_number ? element_type(tensor.elem_type()).name : "",
          tensor.has_shape() ? std::optional(lengths_of(tensor)) : std::nullopt};
}

std::set<std::string> type_names(const std::set<int>& types) {
  std::set<std::string> names;
  for (const int type : types) names.insert(element_type(type).name);
  return names;
}

StoredGraph read_model(const onnx::ModelProto& model, const RunSetting& setting) {
  const GraphPlan& plan = setting.plan;
  std::vector<std::string> notices;
  auto [run, shape] = run_on_a_row(setting, notices);
  const LastActivation last = read_ending(plan.ending, run);
  const Tracer& tracer = run.context.tracer;
  StoredGraph stored = stored_graph({tracer.program(), tracer.steps()}, run.output.node);
  stored.input_shape = std::move(shape);
  stored.last_activation = last;
  stored.gives = plan.gives;
  stored.gives_one_probability = last == LastActivation::binary_sigmoid && !plan.ending.paired &&
                                 plan.ending.left_off->op_type() == "Sigmoid";
  stored.tensors = {file_tensor(*plan.input), file_tensor(*plan.output),
                    static_cast<std::size_t>(model.graph().output_size()), type_names(run.types),
                    type_names(run.context.narrowings)};
  stored.notices = std::move(notices);
  stored.class_names = plan.ending.class_names;
  if (stored.class_names.empty()) stored.class_names = metadata_classes(model);
  if (stored.class_names.size() != stored.outputs() ||
      !std::ranges::all_of(stored.class_names, is_utf8)) {
    stored.class_names.clear();
  }
  return stored;
}

/// Irrational constants get as many bits as keep the drift at inputs up to 1 below 2⁻⁴⁸. Each layer
/// multiplies it, so a deep network is read twice.
StoredGraph read_model(const onnx::ModelProto& model, const std::filesystem::path& folder) {
  const GraphPlan plan = plan_graph(model.graph(), folder);
  for (const onnx::NodeProto* node : plan.nodes) require_known_operator(*node);
  if (plan.outputs > 1) {
    throw InputError(fmt::format("the model has {} outputs, and a network has one", plan.outputs));
  }
  RunSetting setting{plan, standard_opset(model), folder, 96};
  {
    StoredGraph stored = read_model(model, setting);
    if (!stored.graph().has_doubts()) return stored;
    const Rational drift = Drift(stored.folded().graph).within(1);
    const long missing = drift == 0 ? 0 : binary_exponent(drift) + 48;
    if (missing <= 0) return stored;
    setting.bits += std::min(missing, 800L);
  }
  return read_model(model, setting);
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

}  // namespace hullproof
