// Writes a verifier's answer as VNN-LIB 2.0 wants it, or as the competition does for 1.0.
#pragma once

#include <span>

#include "hullproof/model/property.hpp"

namespace hullproof {

struct TensorValues {
  DeclaredTensor tensor;
  Vector values;
  bool is_input;
};

/// A counterexample in the order of the declarations, from the inputs of each network in turn and
/// likewise the outputs. A property in VNN-LIB 1.0 gets two real vectors, X and Y.
std::vector<TensorValues> assigned_tensors(const Property& property,
                                           std::span<const Rational> inputs,
                                           std::span<const Rational> outputs);
/// `sat` and those values, in the format of the property's version.
std::string sat_text(const Property& property, const Vector& inputs, const Vector& outputs);
std::string timed_out_text(bool of_version_2);

}  // namespace hullproof
