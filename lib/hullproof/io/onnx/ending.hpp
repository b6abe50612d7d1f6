// The last nodes of a classifier, which only present its scores.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "hullproof/floats/probabilities.hpp"

namespace onnx {
class NodeProto;
class TensorProto;
}  // namespace onnx

namespace hullproof::tracing {

/// The end of a classifier, which is left off: probabilities, and the nodes that pick a label.
struct Ending {
  /// The value before it, which is the network's output.
  std::string scores = {};
  LastActivation activation = LastActivation::none;
  const onnx::NodeProto* left_off = nullptr;
  /// The model gives 1 − p beside the probability p of its Sigmoid.
  bool paired = false;
  bool label = false;
  /// Softmax and ArgMax nodes, whose axis must hold all the scores.
  std::vector<const onnx::NodeProto*> over_all = {};
  std::vector<std::string> class_names = {};
  /// The activation's results are divided by their sum along the second of two axes.
  bool is_normalised = false;
  /// The output is the second of two opposite scores, and so its sign is the class.
  bool is_signed = false;
  /// The label is an SVMClassifier's. Its other output does not show the class, so its votes count.
  bool counts_votes = false;
};

/// Both are by the names of values.
using Producers = std::map<std::string, const onnx::NodeProto*>;
using Initializers = std::map<std::string, const onnx::TensorProto*>;

/// Of one of the model's outputs. External data must lie within `folder`.
Ending ending_of(const std::string& output, const Producers& producers,
                 const Initializers& initializers, const std::filesystem::path& folder);

}  // namespace hullproof::tracing
