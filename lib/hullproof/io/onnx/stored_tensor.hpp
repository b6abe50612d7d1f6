#pragma once

#include <filesystem>

#include "hullproof/io/onnx/tensor.hpp"

namespace onnx {
class TensorProto;
}

namespace hullproof::tracing {

/// The exact values of a stored tensor. External data must lie within `folder`.
/// Throws InputError.
Tensor decode_tensor(const onnx::TensorProto& tensor, const std::filesystem::path& folder);

}  // namespace hullproof::tracing
