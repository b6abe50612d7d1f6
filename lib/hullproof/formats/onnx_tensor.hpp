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

/// The significant bits of an ONNX float type, and 0 for an integer type.
int float_type_bits(std::int64_t type);
/// ONNX's Cast of one constant. Throws InputError for a type that is not read, or an overflow.
Rational cast_constant(const Rational& value, std::int64_t type);
/// Throws InputError for NaN and infinity.
Rational finite_value(double value);

}  // namespace hullproof
