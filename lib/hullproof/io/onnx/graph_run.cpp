#include "hullproof/io/onnx/graph_run.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "hullproof/io/names.hpp"
#include "hullproof/io/onnx/batch.hpp"
#include "hullproof/io/onnx/stored_tensor.hpp"
#include "hullproof/io/onnx/subgraphs.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

std::size_t total_count(const std::vector<Shape>& shapes) {
  std::size_t count = 0;
  for (const Shape& shape : shapes) count += element_count(shape);
  return count;
}

}  // namespace

GraphRun::GraphRun(const RunSetting& setting, const std::vector<Shape>& shapes)
    : context{Tracer(total_count(shapes), setting.spelling), setting.opset, setting.folder,
              setting.plan.ending.left_off},
      plan_(setting.plan) {
  for (const std::string& name : plan_.results) ++context.uses[name];
  for (const onnx::NodeProto* node : plan_.nodes) {
    for (const std::string& name : values_read_by(*node)) ++context.uses[name];
  }
  // The network's input is the model's inputs, one after another.
  std::size_t start = 0;
  for (std::size_t k = 0; k < shapes.size(); ++k) {
    const onnx::ValueInfoProto& input = *plan_.inputs[k];
    const Tensor all{{total_count(shapes)}, input.type().tensor_type().elem_type()};
    Selection own{shapes[k], std::vector<std::size_t>(element_count(shapes[k]))};
    std::iota(own.sources.begin(), own.sources.end(),
              std::exchange(start, start + own.sources.size()));
    context.tracer.start_step(valid_utf8(input.name()));
    values_[input.name()] = context.tracer.select({&all}, own);
  }
  for (const onnx::NodeProto* node : plan_.nodes) {
    run(*node);
    for (const std::string& name : values_read_by(*node)) {
      if (--context.uses[name] == 0) values_.erase(name);
    }
  }
  for (const std::string& name : plan_.results) results.push_back(value(name));
  if (std::ranges::all_of(results, [](const Tensor& own) { return own.constant != nullptr; }))
    throw InputError("the output does not depend on the input");
}

Tensor GraphRun::decoded(const onnx::TensorProto& stored) {
  Tensor tensor = decode_tensor(stored, context.folder);
  if ((stored_numbers_ += tensor.constant->values.nonzeros()) <= max_weights) return tensor;
  throw InputError(fmt::format("the model is past the limit of {} weights", max_weights));
}

const Tensor& GraphRun::value(const std::string& name) {
  if (const auto known = values_.find(name); known != values_.end()) return known->second;
  const auto stored = plan_.initializers.find(name);
  if (stored == plan_.initializers.end()) {
    throw InputError(shown(name) + " is no input, dense initializer or output that is read");
  }
  return values_[name] = decoded(*stored->second);
}

void GraphRun::run(const onnx::NodeProto& node) try {
  is_conditional(node) ? run_branch(node) : run_operator(node);
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", describe_node(node), error.what()));
}

void GraphRun::run_branch(const onnx::NodeProto& node) {
  const Tensor condition = value(node.input_size() == 1 ? node.input(0) : "");
  if (!condition.constant) throw InputError("its condition depends on the values of the input");
  const bool holds = condition.with_shape({}).at(0).value != 0;
  const onnx::AttributeProto* entry = find_attribute(node, holds ? "then_branch" : "else_branch");
  if (entry == nullptr || entry->g().output_size() != node.output_size())
    throw InputError("it needs two branches, each with its outputs");
  const onnx::GraphProto& branch = entry->g();
  for (const onnx::TensorProto& stored : branch.initializer())
    values_[stored.name()] = decoded(stored);
  for (const onnx::NodeProto& inner : branch.node()) {
    require_known_operator(inner);
    for (const std::string& name : inner.output()) context.uses.try_emplace(name, 1);
    run(inner);
  }
  for (int k = 0; k < node.output_size(); ++k)
    values_[node.output(k)] = value(branch.output(k).name());
}

void GraphRun::run_operator(const onnx::NodeProto& node) {
  static const Operators moves = index_operators();
  std::vector<const Tensor*> inputs;
  for (const std::string& name : node.input()) {
    inputs.push_back(name.empty() ? nullptr : &value(name));
  }
  const std::string& kind = node.op_type();
  const bool only_loads =
      moves.contains(kind) || kind.starts_with("Constant") || kind.starts_with("Cast");
  Operation operation(node, inputs, context);
  for (auto& [place, tensor] : operation.apply()) {
    context.tracer.count(tensor);
    if (tensor.is_float() && (!tensor.constant || !only_loads)) types.insert(tensor.type);
    keeps_rows_apart = keeps_rows_apart && works_row_by_row(operation, tensor);
    if (place < node.output_size()) values_[node.output(place)] = std::move(tensor);
  }
}

}  // namespace hullproof::tracing
