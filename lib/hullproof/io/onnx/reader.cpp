#include "hullproof/io/networks/onnx_reader.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>
#include <utility>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/io/input_file.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/networks/onnx_writer.hpp"
#include "hullproof/io/onnx/batch.hpp"
#include "hullproof/io/onnx/subgraphs.hpp"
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

/// A run, with the shape of its input apart from the batch, and the batch as in FileTensors.
struct RowRun {
  GraphRun run;
  Shape shape;
  std::size_t batch;
};

/// The length of the first axis, if all inputs have it and none has an open one; else 1.
std::size_t common_first_axis(const InputShapes& inputs) {
  for (std::size_t k = 0; k < inputs.shapes.size(); ++k) {
    const Shape& shape = inputs.shapes[k];
    if (inputs.axes[k] || shape.size() < 2 || shape[0] != inputs.shapes[0][0]) return 1;
  }
  return inputs.shapes[0][0];
}

/// Where the inputs have a batch, the run takes so many of its rows.
RowRun run_on_rows(const RunSetting& setting, std::size_t rows) {
  InputShapes inputs;
  for (const onnx::ValueInfoProto* input : setting.plan.inputs)
    std::tie(inputs.shapes.emplace_back(), inputs.axes.emplace_back()) = declared_shape(*input);
  Shape shape = inputs.shapes.size() == 1 && rows == 1 ? inputs.shapes[0] : Shape();
  if (const std::size_t length = common_first_axis(inputs); length > 1 && rows == 1) {
    InputShapes first = inputs;
    std::ranges::fill(first.axes, std::size_t{0});
    try {
      GraphRun single(setting, first.with_rows(1));
      if (is_batch(setting, single, first, length))
        return {std::move(single), {shape.begin() + (shape.empty() ? 0 : 1), shape.end()}, length};
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the whole tensor is one input.
    }
  }
  GraphRun run(setting, inputs.with_rows(rows));
  const auto open =
      std::ranges::find_if(inputs.axes, [](const auto& axis) { return axis.has_value(); });
  const bool is_open = open != inputs.axes.end();
  if (is_open && rows == 1 && !is_batch(setting, run, inputs, std::nullopt)) {
    throw InputError(fmt::format(
        "axis {} of the input {} has no length, and is no batch, since the model mixes values "
        "along it; export the model with a fixed length there",
        open->value(), shown(setting.plan.inputs[open - inputs.axes.begin()]->name())));
  }
  if (!shape.empty() && (is_open || (shape.size() > 1 && shape[0] == 1)))
    shape.erase(shape.begin() + inputs.axes[0].value_or(0));
  return {std::move(run), std::move(shape), is_open ? 0U : 1U};
}

/// Whether the ending is that of one classifier, so that the graph may end at its scores.
bool can_leave_off(const Ending& ending, const Tensor& scores, std::int64_t opset) {
  const auto spans_all = [&](const onnx::NodeProto* node) {
    const Shape& shape = scores.shape;
    try {
      const auto [first, last] = spanned_axes(*node, shape.size(), opset);
      return element_count({shape.begin() + first, shape.begin() + last}) == scores.size();
    } catch (const InputError&) {
      return false;
    }
  };
  return !scores.masked && (!ending.paired || scores.size() == 1) &&
         (!ending.is_normalised || (!scores.shape.empty() && scores.shape.size() <= 2 &&
                                    scores.shape.back() == scores.size())) &&
         std::ranges::all_of(ending.over_all, spans_all);
}

/// One score of two classes becomes two, so that the largest is the class.
Tensor class_scores(Tracer& tracer, const Tensor& scores) {
  const Tensor zero = scalar_tensor(0, scores.type);
  return tracer.select({&zero, &scores}, {{1, 2}, {0, 1}});
}

Tensor joined_results(GraphRun& run) {
  std::vector<Shape> shapes;
  for (const Tensor& result : run.results) {
    if (result.masked || result.infinite != 0) throw InputError("the output is infinite");
    shapes.push_back({result.size()});
  }
  if (shapes.size() == 1) return run.results[0];
  run.context.tracer.start_step("outputs");
  return run.context.tracer.select(addresses_of(run.results), concatenation(shapes, 0));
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

FileTensors file_tensors(const onnx::GraphProto& graph, const GraphPlan& plan, const RowRun& rows,
                         const ModelReading& reading) {
  FileTensors tensors{
      {}, {}, {}, rows.batch, type_names(rows.run.types), type_names(rows.run.context.narrowings)};
  for (const onnx::ValueInfoProto* input : plan.inputs)
    tensors.inputs.push_back(file_tensor(*input));
  for (const onnx::ValueInfoProto& output : graph.output())
    tensors.outputs.push_back(file_tensor(output));
  if (reading.values.empty()) tensors.given = {file_tensor(*plan.output)};
  for (std::size_t k = 0; k < reading.values.size(); ++k) {
    const Tensor& own = rows.run.results[k];
    tensors.given.push_back({reading.values[k], element_type(own.type).name,
                             ModelShape(own.shape.begin(), own.shape.end())});
  }
  return tensors;
}

std::vector<std::string> reading_notices(const GraphPlan& plan, const FileTensors& tensors,
                                         bool is_usual) {
  std::vector<std::string> notices;
  if (tensors.batch > 1)
    notices.push_back(
        fmt::format("the input's first axis, of length {}, is a batch", tensors.batch));
  const auto names = [](const std::vector<FileTensor>& all) {
    std::string text;
    for (const FileTensor& own : all) text += (text.empty() ? "" : ", then ") + in_quotes(own.name);
    return text;
  };
  if (tensors.inputs.size() > 1)
    notices.push_back("the network's input is the model's " + names(tensors.inputs));
  if ((plan.has_other_scores && is_usual) || tensors.given.size() > 1)
    notices.push_back("the network's output is the model's " + names(tensors.given));
  return notices;
}

StoredGraph read_model(const onnx::ModelProto& model, const std::filesystem::path& folder,
                       ModelReading reading, std::size_t bits) {
  const GraphPlan plan = plan_graph(model.graph(), folder, reading.values);
  for (const onnx::NodeProto* node : plan.nodes) require_known_operator(*node);
  const RunSetting setting{
      plan, standard_opset(model), folder, {bits, reading.for_floats, reading.ulps}};
  RowRun rows = run_on_rows(setting, reading.rows);
  Context& context = rows.run.context;
  if (reading.values.empty() && !can_leave_off(plan.ending, rows.run.results[0], setting.opset)) {
    reading.values = {plan.output->name()};
    return read_model(model, folder, reading, bits);
  }
  const Tensor scores = joined_results(rows.run);
  LastActivation last = plan.ending.activation;
  if (last == LastActivation::sigmoid && scores.size() == 1) last = LastActivation::binary_sigmoid;
  const bool is_signed = plan.ending.is_signed && scores.size() == 1;
  const Tensor output = is_signed || last == LastActivation::binary_sigmoid
                            ? class_scores(context.tracer, scores)
                            : scores;
  StoredGraph stored =
      stored_graph({context.tracer.program(), context.tracer.steps()}, output.node);
  if (!rows.shape.empty()) stored.input_shape = rows.shape;
  stored.last_activation = last;
  stored.gives = plan.gives;
  stored.gives_one_probability =
      is_signed || (last == LastActivation::binary_sigmoid && !plan.ending.paired &&
                    plan.ending.left_off->op_type() != "LinearClassifier");
  stored.tensors = file_tensors(model.graph(), plan, rows, reading);
  stored.notices = reading_notices(plan, *stored.tensors, reading.values.empty());
  stored.approximate_step = context.approximate_step;
  stored.spells_runs =
      reading.for_floats || (!stored.approximate_step && !stored.graph().is_enclosed());
  stored.reading = std::move(reading);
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
StoredGraph read_bytes(std::string_view bytes, const std::filesystem::path& folder,
                       const ModelReading& reading) {
  onnx::ModelProto model;
  if (bytes.size() > INT_MAX || !model.ParseFromArray(bytes.data(), bytes.size()) ||
      !model.has_graph()) {
    throw InputError("is not an ONNX model, a .nnet file or JSON, or it is truncated");
  }
  inline_functions(model);
  std::size_t bits = Spelling().bits;
  {
    StoredGraph stored = read_model(model, folder, reading, bits);
    if (!stored.graph().has_doubts() || stored.graph().is_enclosed()) return stored;
    const Rational drift = Drift(stored.folded().graph).within(1);
    const long missing = drift == 0 ? 0 : binary_exponent(drift) + 48;
    if (missing <= 0) return stored;
    bits += std::min(missing, 800L);
  }
  return read_model(model, folder, reading, bits);
}

}  // namespace
}  // namespace tracing

StoredGraph read_onnx_graph(std::string_view bytes, const std::filesystem::path& folder,
                            const std::string& path) {
  constexpr std::size_t most_kept_bytes = std::size_t{1} << 25;
  StoredGraph stored = tracing::read_bytes(bytes, folder, {});
  const bool keeps = path.empty() || bytes.size() <= most_kept_bytes;
  stored.file = std::make_shared<const ModelFile>(
      ModelFile{std::string(keeps ? bytes : ""), keeps ? "" : path, folder.string()});
  return stored;
}

StoredGraph read_again(const StoredGraph& stored, const ModelReading& reading) {
  const auto& [bytes, path, folder] = *stored.file;
  StoredGraph again = path.empty() ? tracing::read_bytes(bytes, folder, reading)
                                   : tracing::read_bytes(InputFile(path).bytes(), folder, reading);
  again.file = stored.file;
  return again;
}

}  // namespace hullproof
