#include "hullproof/io/onnx/graph_run.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include "hullproof/io/onnx/batch.hpp"
#include "hullproof/io/onnx/stored_tensor.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {

GraphRun::GraphRun(const RunSetting& setting, const Shape& shape)
    : context{Tracer(element_count(shape)), setting.opset, setting.folder,
              setting.plan.ending.left_off, setting.bits},
      plan_(setting.plan) {
  ++uses_[plan_.ending.scores];
  for (const onnx::NodeProto* node : plan_.nodes) {
    for (const std::string& name : node->input()) ++uses_[name];
  }
  values_[plan_.input->name()] = {shape, plan_.input->type().tensor_type().elem_type()};
  for (const onnx::NodeProto* node : plan_.nodes) {
    try {
      run(*node);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", describe_node(*node), error.what()));
    }
  }
  output = value(plan_.ending.scores);
  if (output.constant) throw InputError("the output does not depend on the input");
}

const Tensor& GraphRun::value(const std::string& name) {
  if (const auto known = values_.find(name); known != values_.end()) return known->second;
  const auto stored = plan_.initializers.find(name);
  if (stored == plan_.initializers.end()) {
    throw InputError(shown(name) + " is no input, dense initializer or output that is read");
  }
  const Tensor& tensor = values_[name] = decode_tensor(*stored->second, context.folder);
  if ((stored_numbers_ += tensor.constant->values.nonzeros()) <= max_weights) return tensor;
  throw InputError(fmt::format("the model is past the limit of {} weights", max_weights));
}

void GraphRun::run(const onnx::NodeProto& node) {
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
    values_[node.output(place)] = std::move(tensor);
  }
  for (const std::string& name : node.input()) {
    if (--uses_[name] == 0) values_.erase(name);
  }
}

}  // namespace hullproof::tracing
