#pragma once

#include <string>
#include <vector>

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/network.hpp"

namespace hullproof {

/// The key of the model's metadata that holds the class names, as a JSON list.
constexpr const char* onnx_classes_key = "classes";

/// An ONNX model with the very weights of the network. A layer is a Gemm and its activation; a
/// bidirectional one has Neg and Concat before its Relu. Throws InputError if a number is not a
/// float of that precision, or if the model is past the 2 GiB that the format allows. `ending` may
/// name an operator of one input that comes last, such as Tanh.
std::string onnx_bytes(const Network& network, Precision precision,
                       const std::vector<std::string>& class_names = {},
                       const std::string& ending = {});

}  // namespace hullproof
