#include "hullproof/io/onnx/ending.hpp"

#include <onnx/onnx_pb.h>

#include <algorithm>

#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/onnx/stored_tensor.hpp"

namespace hullproof::tracing {
namespace {

std::vector<std::string> listed_labels(const onnx::TensorProto& tensor,
                                       const std::filesystem::path& folder) {
  std::vector<std::string> names(tensor.string_data().begin(), tensor.string_data().end());
  if (tensor.data_type() == onnx::TensorProto::STRING) return names;
  const Tensor labels = decode_tensor(tensor, folder);
  for (std::size_t k = 0; k < labels.size(); ++k) names.push_back(to_string(labels.at(k).value));
  return names;
}

std::vector<std::string> attribute_labels(const onnx::NodeProto& node) {
  std::vector<std::string> names;
  for (const onnx::AttributeProto& entry : node.attribute()) {
    if (!entry.name().starts_with("classlabels_")) continue;
    names.insert(names.end(), entry.strings().begin(), entry.strings().end());
    for (const std::int64_t label : entry.ints()) names.push_back(std::to_string(label));
  }
  return names;
}

std::string text_of(const onnx::NodeProto& node, std::string_view name) {
  const onnx::AttributeProto* entry = find_attribute(node, name);
  return entry != nullptr ? entry->s() : "";
}

/// Walks back from one of the model's outputs, through nodes that only present the scores.
class EndingWalk {
 public:
  EndingWalk(const Producers& producers, const Initializers& initializers,
             const std::filesystem::path& folder)
      : producers_(producers), initializers_(initializers), folder_(folder) {}

  Ending from(const std::string& output) {
    ending_ = {.scores = output};
    std::string value = output;
    for (std::size_t steps = 0; steps <= producers_.size(); ++steps) {
      const onnx::NodeProto* node = producer(value);
      if (node == nullptr || ends_at(*node, value) || !step_back(*node, value)) break;
    }
    return ending_;
  }

 private:
  const onnx::NodeProto* producer(const std::string& value) const {
    const auto found = producers_.find(value);
    if (found == producers_.end() || found->second->input().empty()) return nullptr;
    const std::string& domain = found->second->domain();
    return domain.empty() || domain == "ai.onnx" || domain == "ai.onnx.ml" ? found->second
                                                                           : nullptr;
  }

  /// Whether the node turns scores into probabilities, or gives the scores itself.
  bool ends_at(const onnx::NodeProto& node, const std::string& value) {
    const bool classifier = node.op_type() == "LinearClassifier" && node.output_size() == 2;
    if (node.op_type() == "SVMClassifier" && node.output_size() == 2 && value == node.output(0)) {
      ending_ = {.scores = node.output(1),
                 .left_off = &node,
                 .label = true,
                 .class_names = attribute_labels(node),
                 .counts_votes = true};
      return true;
    }
    const std::optional<std::string> spelled = argument_of_spelled_sigmoid(value);
    const std::string kind = classifier ? text_of(node, "post_transform")
                             : spelled  ? "Sigmoid"
                                        : node.op_type();
    if (classifier && value == node.output(0)) {
      whole_ = normalised_ = false;
      ending_.label = true;
    }
    LastActivation activation = LastActivation::none;
    if (kind == "Softmax" || kind == "SOFTMAX") activation = LastActivation::softmax;
    if (kind == "LogSoftmax") activation = LastActivation::log_softmax;
    if (kind == "Sigmoid" || kind == "LOGISTIC") {
      activation =
          normalised_ && !paired_ ? LastActivation::normalised_sigmoids : LastActivation::sigmoid;
    }
    const bool plain = activation == LastActivation::none;
    if (plain && !(classifier && (kind.empty() || kind == "NONE"))) return false;
    if (whole_ || (normalised_ && (plain || kind == "LogSoftmax"))) return true;
    if (paired_ && kind != "Sigmoid") return true;
    ending_.scores = classifier ? node.output(1) : spelled.value_or(node.input(0));
    ending_.activation = activation;
    ending_.left_off = &node;
    ending_.paired = paired_;
    ending_.is_normalised = normalised_;
    if (classifier) names_ = attribute_labels(node);
    ending_.class_names = names_;
    if (kind.ends_with("Softmax")) ending_.over_all.push_back(&node);
    return true;
  }

  bool step_back(const onnx::NodeProto& node, std::string& value) {
    const std::string& type = node.op_type();
    value = node.input(0);
    if (type == "Cast") {
      const onnx::AttributeProto* to = find_attribute(node, "to");
      whole_ = whole_ || to == nullptr ||
               (to->i() != onnx::TensorProto::FLOAT && to->i() != onnx::TensorProto::DOUBLE &&
                to->i() != onnx::TensorProto::FLOAT16 && to->i() != onnx::TensorProto::BFLOAT16);
    } else if (type == "ZipMap") {
      ending_.scores = value;
      ending_.class_names = names_ = attribute_labels(node);
    } else if (type == "ArrayFeatureExtractor" && initializers_.contains(value)) {
      names_ = listed_labels(*initializers_.at(value), folder_);
      value = *node.input().rbegin();
      whole_ = true;
    } else if (const onnx::NodeProto* classifier = signed_classifier(node);
               classifier != nullptr && !whole_) {
      ending_.is_signed = !ending_.label && !normalised_ && !paired_;
      if (ending_.is_signed) ending_.class_names = attribute_labels(*classifier);
      return false;
    } else if (const std::optional<std::string> shares = normalised_by(node)) {
      normalised_ = true;
      value = *shares;
    } else if (type == "ArgMax" && !ending_.label) {
      ending_ = {.scores = value, .label = true, .over_all = {&node}, .class_names = names_};
      whole_ = normalised_ = false;
    } else if (type == "Normalizer" && text_of(node, "norm") == "L1") {
      normalised_ = true;
    } else if (is_complement_pair(node) && !paired_) {
      paired_ = true;
      value = node.input(1);
    } else {
      // Another shape would have other rows to sum.
      return type == "Identity" || (!normalised_ && (type == "Reshape" || type == "Flatten" ||
                                                     type == "Squeeze" || type == "Unsqueeze"));
    }
    return true;
  }

  /// Input k of the node that gives the value, if that is of this type; and else no name.
  std::string operand(const std::string& value, std::string_view type, int k = 0) const {
    const onnx::NodeProto* node = producer(value);
    return node != nullptr && node->op_type() == type && k < node->input_size() ? node->input(k)
                                                                                : "";
  }

  bool is_number(const std::string& value, int number) const {
    const auto stored = initializers_.find(value);
    if (stored == initializers_.end() || stored->second->dims_size() > 1) return false;
    const Tensor tensor = decode_tensor(*stored->second, folder_);
    return tensor.size() == 1 && tensor.infinite == 0 && tensor.at(0).value == number;
  }

  // The rest are as scikit-learn's converter writes them.

  /// Concat(1 − p, p), the probabilities of two classes.
  bool is_complement_pair(const onnx::NodeProto& node) const {
    return node.op_type() == "Concat" && node.input_size() == 2 &&
           is_number(operand(node.input(0), "Sub"), 1) &&
           operand(node.input(0), "Sub", 1) == node.input(1);
  }

  /// The t of 1 / (exp(t · −1) + 1).
  std::optional<std::string> argument_of_spelled_sigmoid(const std::string& value) const {
    const std::string sum = operand(value, "Reciprocal");
    const std::string negated = operand(operand(sum, "Add"), "Exp");
    if (!is_number(operand(sum, "Add", 1), 1) || !is_number(operand(negated, "Mul", 1), -1))
      return std::nullopt;
    return operand(negated, "Mul");
  }

  /// The p of (p + z) / (Σp + z · n), where z says that Σp is 0. No sum of Sigmoids is.
  std::optional<std::string> normalised_by(const onnx::NodeProto& node) const {
    if (node.op_type() != "Div" || node.input_size() != 2) return std::nullopt;
    const std::string shares = operand(node.input(0), "Add");
    const std::string is_zero = operand(node.input(0), "Add", 1);
    const std::string sum = operand(node.input(1), "Add");
    const std::string mask = operand(node.input(1), "Add", 1);
    const auto count = initializers_.find(operand(mask, "Mul", 1));
    const bool fits = argument_of_spelled_sigmoid(shares) && operand(sum, "ReduceSum") == shares &&
                      is_number(operand(sum, "ReduceSum", 1), 1) &&
                      producer(sum)->attribute().empty() &&
                      operand(operand(operand(is_zero, "Cast"), "Not"), "Cast") == sum &&
                      operand(mask, "Mul") == is_zero && count != initializers_.end() &&
                      count->second->dims().empty();
    return fits ? std::optional(shares) : std::nullopt;
  }

  /// The LinearClassifier of two opposite scores, if the node takes the second.
  const onnx::NodeProto* signed_classifier(const onnx::NodeProto& node) const {
    if (node.op_type() != "ArrayFeatureExtractor" || !is_number(*node.input().rbegin(), 1))
      return nullptr;
    const onnx::NodeProto* source = producer(node.input(0));
    if (source == nullptr || source->op_type() != "LinearClassifier" ||
        attribute_labels(*source).size() != 2 || text_of(*source, "post_transform") != "NONE")
      return nullptr;
    const auto is_opposite = [&](const char* name) {
      const onnx::AttributeProto* entry = find_attribute(*source, name);
      if (entry == nullptr) return true;
      const auto middle = entry->floats().begin() + entry->floats_size() / 2;
      return std::equal(entry->floats().begin(), middle, middle, entry->floats().end(),
                        [](float first, float second) { return first == -second; });
    };
    return is_opposite("coefficients") && is_opposite("intercepts") ? source : nullptr;
  }

  const Producers& producers_;
  const Initializers& initializers_;
  const std::filesystem::path& folder_;
  Ending ending_;
  std::vector<std::string> names_;
  /// What the nodes behind the walk do to the value: make it an integer, divide it by its sum, or
  /// put its complement before it.
  bool whole_ = false;
  bool normalised_ = false;
  bool paired_ = false;
};

}  // namespace

Ending ending_of(const std::string& output, const Producers& producers,
                 const Initializers& initializers, const std::filesystem::path& folder) {
  return EndingWalk(producers, initializers, folder).from(output);
}

}  // namespace hullproof::tracing
