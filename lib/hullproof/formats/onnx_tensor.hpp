#pragma once

#include <filesystem>

#include "hullproof/formats/tracer.hpp"

namespace onnx {
class TensorProto;
}

namespace hullproof {

/// The exact values of a stored tensor. External data must lie within `folder`.
/// Throws InputError.
Tensor decode_tensor(const onnx::TensorProto& tensor, const std::filesystem::path& folder);

/// Whether an ONNX element type is float16, bfloat16, float32 or float64.
bool is_float_type(std::int64_t type);
/// ONNX's Cast of one constant. Throws InputError for a type that is not read, or an overflow.
Rational cast_constant(const Rational& value, std::int64_t type);
/// Throws InputError for NaN and infinity.
Rational finite_value(double value);

}  // namespace hullproof
