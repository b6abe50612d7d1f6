// One ONNX node with its inputs, and the tables of the operators that are read.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "hullproof/io/onnx/tracer.hpp"

namespace onnx {
class AttributeProto;
class NodeProto;
}  // namespace onnx

namespace hullproof::tracing {

struct Context {
  Tracer tracer;
  std::int64_t opset;
  /// Where external data lies.
  std::filesystem::path folder;
  /// The node whose probabilities are left off, if any.
  const onnx::NodeProto* left_off;
  /// How often each value is still to be read.
  std::map<std::string, std::size_t> uses = {};
  /// The types to which a Cast rounds values of the network.
  std::set<int> narrowings = {};
  /// The first node whose error in a float run no standard bounds.
  std::optional<std::string> approximate_step = {};
};

/// Its name and type, for a message.
std::string describe_node(const onnx::NodeProto& node);
const onnx::AttributeProto* find_attribute(const onnx::NodeProto& node, std::string_view name);
/// Of the nodes that are read, without their domains.
std::set<std::string> operator_types();
/// Throws InputError unless the node's type is one that is read.
void require_known_operator(const onnx::NodeProto& node);

/// Every function throws InputError for what the node lacks.
class Operation {
 public:
  /// An input that is left out is null.
  Operation(const onnx::NodeProto& proto, const std::vector<const Tensor*>& inputs, Context& shared)
      : node(proto), context(shared), tracer(shared.tracer), inputs_(inputs) {}

  /// The outputs that are read, by their places.
  std::map<int, Tensor> apply();
  /// The first output of a standard operator of this type, with the node's attributes.
  Tensor as(const std::string& type, const std::vector<Tensor>& operands);
  /// These say how a float run computes the rest of the node.
  void approximate() { tracer.set_rounding(Rounding::approximate); }
  void round_nothing();

  std::size_t input_count() const { return inputs_.size(); }
  bool has_input(std::size_t k) const { return k < inputs_.size() && inputs_[k] != nullptr; }
  /// Whether the input is an infinity of this sign.
  bool is_infinite(std::size_t k, int sign) const {
    return has_input(k) && inputs_[k]->infinite == sign;
  }
  /// Whether the input is there, and depends on the model's.
  bool varies(std::size_t k) const { return has_input(k) && !inputs_[k]->constant; }
  /// Whether the network depends on an output.
  bool is_read(int output) const;
  /// It is finite.
  const Tensor& input(std::size_t k) const;
  /// It may hold infinities.
  const Tensor& any_input(std::size_t k) const;
  /// Input 1. Before opset 7, the attribute `axis` says where its axes start.
  Tensor aligned_second() const;
  const Tensor& constant(std::size_t k) const;
  /// A constant with one element.
  Tensor single(std::size_t k) const;
  Integers integers(std::size_t k) const;

  bool has(std::string_view name) const { return find_attribute(node, name) != nullptr; }
  std::int64_t integer(std::string_view name, std::int64_t otherwise) const;
  /// A scalar of the first input's type.
  Tensor real(std::string_view name, float otherwise) const;
  Tensor reals(std::string_view name) const;
  std::string text(std::string_view name, std::string_view otherwise) const;
  std::optional<Integers> list(std::string_view name) const;
  /// What early versions of an operator have as an attribute, and later ones as input k.
  std::optional<Integers> list_or_input(std::string_view name, std::size_t k = 1) const;

  const onnx::NodeProto& node;
  Context& context;
  Tracer& tracer;
  /// An operator returns its first output, or leaves others here.
  std::map<int, Tensor> outputs;

 private:
  std::map<int, Tensor> results();
  /// For an operator that moves or adds elements, some of which are −∞.
  Tensor with_masks();

  const std::vector<const Tensor*>& inputs_;
};

/// The axes from the first up to the second, over which a Softmax or an ArgMax works.
std::pair<std::size_t, std::size_t> spanned_axes(const onnx::NodeProto& node, std::size_t rank,
                                                 std::int64_t opset);
/// A list with a value for each channel of a tensor, in a shape that broadcasts to it.
Tensor by_channel(const Tensor& list, const Shape& shape);

/// Those of the domain ai.onnx.ml have "ml." before their type, and those of com.microsoft "ms.".
using Operators = std::map<std::string, Tensor (*)(Operation&)>;
Operators arithmetic_operators();
Operators classical_operators();
Operators constant_operators();
Operators curve_operators();
Operators einsum_operators();
Operators index_operators();
Operators norm_operators();
Operators quantised_operators();
Operators reduction_operators();
Operators resize_operators();
Operators sorting_operators();
Operators step_operators();
Operators window_operators();

}  // namespace hullproof::tracing
