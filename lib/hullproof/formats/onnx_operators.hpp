// The ONNX operators that dense networks are exported with, as steps of a Tracer.
#pragma once

#include <filesystem>
#include <set>

#include "hullproof/formats/tracer.hpp"

namespace onnx {
class NodeProto;
}

namespace hullproof {

struct OperatorContext {
  Tracer& tracer;
  std::int64_t opset;
  /// The significant bits of the model's input.
  int input_bits;
  /// Where external data lies.
  std::filesystem::path folder;
  std::set<std::string>& notices;
};

/// Throws InputError unless the node's type is one that is read.
void require_known_operator(const onnx::NodeProto& node);
/// The node's first output. An input that is left out is null. Throws InputError.
Tensor apply_operator(const onnx::NodeProto& node, const std::vector<const Tensor*>& inputs,
                      const OperatorContext& context);

}  // namespace hullproof
