#pragma once

#include "hullproof/model/property.hpp"

namespace hullproof {

/// A serialised TensorProto, in which a real tensor has doubles. Throws InputError for a type that
/// is narrower than float32 or int8, and for a value that the type cannot come near.
std::string tensor_bytes(const DeclaredTensor& declared, const Vector& values);

}  // namespace hullproof
