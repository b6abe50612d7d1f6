// The graphs within a model's graph: the branches of an If, and the model's own functions.
#pragma once

#include <string>
#include <vector>

namespace onnx {
class ModelProto;
class NodeProto;
}  // namespace onnx

namespace hullproof::tracing {

bool is_conditional(const onnx::NodeProto& node);
/// Its inputs, and the outer values that its branches read.
std::vector<std::string> values_read_by(const onnx::NodeProto& node);
/// Puts the nodes of each of the model's functions in the place of its calls. Throws InputError.
void inline_functions(onnx::ModelProto& model);

}  // namespace hullproof::tracing
