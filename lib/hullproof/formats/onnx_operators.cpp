#include "hullproof/formats/onnx_operators.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "hullproof/formats/onnx_graph.hpp"
#include "hullproof/formats/onnx_tensor.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

using Integers = std::vector<std::int64_t>;

Tensor scalar_tensor(const Rational& value) { return constant_tensor({}, {value}); }

/// One node with its inputs. Each public function is an operator.
class Operation {
 public:
  Operation(const onnx::NodeProto& node, const std::vector<const Tensor*>& inputs,
            const OperatorContext& context)
      : node_(node), inputs_(inputs), context_(context), tracer_(context.tracer) {}

  Tensor identity() { return with_shape(input(0).shape); }
  Tensor neg() { return tracer_.negate(input(0)); }
  Tensor add() { return tracer_.add(input(0), aligned_second()); }
  Tensor sub() { return tracer_.add(input(0), tracer_.negate(aligned_second())); }
  Tensor mul() { return tracer_.multiply(input(0), aligned_second()); }
  Tensor div() { return tracer_.divide(input(0), aligned_second()); }
  Tensor matmul() { return tracer_.matrix_product(input(0), input(1)); }
  Tensor relu() { return tracer_.rectify(input(0), 0); }
  Tensor leaky_relu() { return tracer_.rectify(input(0), real("alpha", 0.01F)); }

  Tensor gemm() {
    std::optional<Tensor> turned[2];
    for (const int k : {0, 1}) {
      if (input(k).shape.size() != 2) {
        throw InputError(fmt::format("the shape {} is not a matrix's", shape_text(input(k).shape)));
      }
      if (integer(k == 0 ? "transA" : "transB", 0) == 0) continue;
      turned[k] = tracer_.select(input(k), transposition(input(k).shape, {1, 0}));
    }
    Tensor product = tracer_.matrix_product(turned[0] ? *turned[0] : input(0),
                                            turned[1] ? *turned[1] : input(1));
    if (real("alpha", 1) != 1) product = tracer_.multiply(product, scalar_tensor(real("alpha", 1)));
    if (!has_input(2)) return product;
    broadcast_to(input(2).shape, product.shape);
    if (real("beta", 1) == 1) return tracer_.add(product, input(2));
    return tracer_.add(product, tracer_.multiply(input(2), scalar_tensor(real("beta", 1))));
  }

  Tensor batch_normalization() {
    if (integer("training_mode", 0) != 0 || node_.output_size() > 1 || integer("spatial", 1) != 1) {
      throw InputError("it is in training mode; export the model for inference");
    }
    const Shape& shape = input(0).shape;
    Shape channels(std::max<std::size_t>(shape.size(), 2) - 1, 1);
    channels[0] = shape.size() > 1 ? shape[1] : 1;
    const auto parameter = [&](std::size_t k) {
      if (input(k).shape != Shape{channels[0]}) throw InputError("it needs one value a channel");
      Tensor tensor = constant_input(k);
      tensor.shape = channels;
      return tensor;
    };
    Tensor deviations = parameter(4);
    if (deviations.roundings > 0) throw InputError("its variance is computed; fold the constants");
    for (Unit& element : deviations.elements) element.bias = deviation(element.bias);
    Tensor value = tracer_.divide(tracer_.add(input(0), tracer_.negate(parameter(3))), deviations);
    value.roundings += 2;  // The variance plus epsilon, and the root.
    return tracer_.add(tracer_.multiply(value, parameter(1)), parameter(2));
  }

  Tensor dropout() {
    if (has_input(2) && constant_input(2).elements[0].bias != 0) {
      throw InputError("it is in training mode; export the model for inference");
    }
    return identity();
  }

  Tensor cast() {
    const std::int64_t type = integer("to", 0);
    Tensor result = identity();
    if (!result.depth) {
      for (Unit& element : result.elements) element.bias = cast_constant(element.bias, type);
      return result;
    }
    const int bits = float_type_bits(type);
    if (bits == 0) throw InputError("it rounds a value of the network to an integer");
    if (bits < context_.input_bits) {
      context_.notices.insert(describe_node(node_) + " rounds, and is read as the identity");
    }
    ++result.roundings;
    return result;
  }

  Tensor constant() {
    if (const auto* value = attribute("value")) return decode_tensor(value->t(), context_.folder);
    if (attribute("value_float") != nullptr) return scalar_tensor(real("value_float", 0));
    if (attribute("value_int") != nullptr) return scalar_tensor(integer("value_int", 0));
    Vector values;
    if (const auto* list = attribute("value_ints")) {
      values.assign(list->ints().begin(), list->ints().end());
    } else if (const auto* floats = attribute("value_floats")) {
      for (const float value : floats->floats()) values.push_back(finite_value(value));
    }
    if (values.empty()) throw InputError("it holds no dense numbers");
    return constant_tensor({values.size()}, values);
  }

  Tensor transpose() {
    Integers order(input(0).shape.size());
    std::iota(order.rbegin(), order.rend(), 0);
    return tracer_.select(input(0), transposition(input(0).shape, list("perm").value_or(order)));
  }

  Tensor concat() {
    input(0);
    for (std::size_t k = 1; k < inputs_.size(); ++k) input(k);
    return tracer_.concatenate(inputs_, integer("axis", 1));
  }

  Tensor reshape() {
    const Integers lengths = list_or_input("shape").value_or(Integers());
    if (integer("allowzero", 0) != 0 && std::ranges::count(lengths, 0) > 0) {
      throw InputError("its result is empty");
    }
    return with_shape(reshaped(input(0).shape, lengths));
  }

  Tensor flatten() {
    const Shape& shape = input(0).shape;
    const std::int64_t axis = integer("axis", 1);
    const auto split = shape.begin() + axis_index(axis, shape.size() + (axis < 0 ? 0 : 1));
    return with_shape({element_count({shape.begin(), split}), element_count({split, shape.end()})});
  }

  Tensor squeeze() {
    const Shape& shape = input(0).shape;
    const std::optional<Integers> axes = list_or_input("axes");
    const std::set<std::size_t> named = axis_set(axes.value_or(Integers()), shape.size());
    Shape kept;
    for (std::size_t k = 0; k < shape.size(); ++k) {
      if (axes ? !named.contains(k) : shape[k] != 1) kept.push_back(shape[k]);
    }
    return with_shape(kept);
  }

  Tensor unsqueeze() {
    Shape shape = input(0).shape;
    const Integers axes = list_or_input("axes").value_or(Integers());
    for (const std::size_t axis : axis_set(axes, shape.size() + axes.size())) {
      shape.insert(shape.begin() + axis, 1);
    }
    return with_shape(shape);
  }

  // Shape and Gather are how PyTorch writes x.view(x.size(0), -1).
  Tensor shape() {
    if (!node_.attribute().empty()) throw InputError("a part of a shape is not read");
    const Shape& lengths = input(0).shape;
    element_count({lengths.size()});
    return constant_tensor({lengths.size()}, {lengths.begin(), lengths.end()});
  }

  Tensor gather() {
    if (constant_input(0).shape.size() != 1) throw InputError("only a list can be gathered from");
    Selection selection{input(1).shape, {}};
    for (const std::int64_t index : integers(1)) {
      selection.sources.push_back(axis_index(index, input(0).elements.size()));
    }
    return tracer_.select(input(0), selection);
  }

 private:
  bool has_input(std::size_t k) const { return k < inputs_.size() && inputs_[k] != nullptr; }

  const Tensor& input(std::size_t k) const {
    if (!has_input(k)) throw InputError(fmt::format("its input {} is missing", k + 1));
    return *inputs_[k];
  }

  const Tensor& constant_input(std::size_t k) const {
    if (input(k).depth) throw InputError(fmt::format("its input {} is not a constant", k + 1));
    return input(k);
  }

  Integers integers(std::size_t k) const {
    Integers values;
    for (const Unit& element : constant_input(k).elements) {
      if (element.bias.get_den() != 1 || !element.bias.get_num().fits_slong_p()) {
        throw InputError(fmt::format("its input {} does not hold integers", k + 1));
      }
      values.push_back(element.bias.get_num().get_si());
    }
    return values;
  }

  const onnx::AttributeProto* attribute(std::string_view name) const {
    for (const onnx::AttributeProto& entry : node_.attribute()) {
      if (entry.name() == name) return &entry;
    }
    return nullptr;
  }

  std::int64_t integer(std::string_view name, std::int64_t otherwise) const {
    return attribute(name) != nullptr ? attribute(name)->i() : otherwise;
  }

  Rational real(std::string_view name, float otherwise) const {
    const onnx::AttributeProto* entry = attribute(name);
    if (entry != nullptr && entry->has_i()) throw InputError(fmt::format("{} is no float", name));
    return finite_value(entry != nullptr ? entry->f() : otherwise);
  }

  std::optional<Integers> list(std::string_view name) const {
    if (attribute(name) == nullptr) return std::nullopt;
    return Integers(attribute(name)->ints().begin(), attribute(name)->ints().end());
  }

  /// What early versions of an operator have as an attribute, and later ones as the second input.
  std::optional<Integers> list_or_input(std::string_view name) const {
    return has_input(1) ? integers(1) : list(name);
  }

  static std::set<std::size_t> axis_set(const Integers& axes, std::size_t rank) {
    std::set<std::size_t> set;
    for (const std::int64_t axis : axes) {
      if (!set.insert(axis_index(axis, rank)).second) throw InputError("it names an axis twice");
    }
    return set;
  }

  Tensor with_shape(const Shape& shape) {
    Selection all{shape, std::vector<std::size_t>(input(0).elements.size())};
    if (element_count(shape) != all.sources.size()) throw InputError("it drops a longer axis");
    std::iota(all.sources.begin(), all.sources.end(), 0);
    return tracer_.select(input(0), all);
  }

  /// Before opset 7, the attribute `axis` says where the second operand's axes start.
  Tensor aligned_second() const {
    Tensor second = input(1);
    if (context_.opset >= 7 || attribute("axis") == nullptr) return second;
    const std::size_t rank = input(0).shape.size();
    const std::size_t spanned = rank - axis_index(integer("axis", 0), rank);
    second.shape.resize(std::max(second.shape.size(), spanned), 1);
    return second;
  }

  Rational deviation(const Rational& variance) const {
    const Rational square = variance + real("epsilon", 1e-5F);
    if (square <= 0) throw InputError("a variance is not positive");
    Rational root = fraction(sqrt(square.get_num()), sqrt(square.get_den()));
    if (root * root == square) return root;
    throw InputError(fmt::format(
        "the square root of variance + epsilon = {} is irrational, so there are no exact weights; "
        "fuse the node into the dense layer beside it, and export that model",
        approximate(square)));
  }

  const onnx::NodeProto& node_;
  const std::vector<const Tensor*>& inputs_;
  const OperatorContext& context_;
  Tracer& tracer_;
};

using OperatorTable = std::map<std::string, Tensor (Operation::*)()>;

const OperatorTable& known_operators() {
  static const OperatorTable table = {{"Add", &Operation::add},
                                      {"BatchNormalization", &Operation::batch_normalization},
                                      {"Cast", &Operation::cast},
                                      {"Concat", &Operation::concat},
                                      {"Constant", &Operation::constant},
                                      {"Div", &Operation::div},
                                      {"Dropout", &Operation::dropout},
                                      {"Flatten", &Operation::flatten},
                                      {"Gather", &Operation::gather},
                                      {"Gemm", &Operation::gemm},
                                      {"Identity", &Operation::identity},
                                      {"LeakyRelu", &Operation::leaky_relu},
                                      {"MatMul", &Operation::matmul},
                                      {"Mul", &Operation::mul},
                                      {"Neg", &Operation::neg},
                                      {"Relu", &Operation::relu},
                                      {"Reshape", &Operation::reshape},
                                      {"Shape", &Operation::shape},
                                      {"Squeeze", &Operation::squeeze},
                                      {"Sub", &Operation::sub},
                                      {"Transpose", &Operation::transpose},
                                      {"Unsqueeze", &Operation::unsqueeze}};
  return table;
}

}  // namespace

void require_known_operator(const onnx::NodeProto& node) {
  const bool standard = node.domain().empty() || node.domain() == "ai.onnx";
  if (standard && known_operators().contains(node.op_type())) return;
  throw InputError(describe_node(node) +
                   " is not read; a network here is dense layers with Relu or LeakyRelu");
}

Tensor apply_operator(const onnx::NodeProto& node, const std::vector<const Tensor*>& inputs,
                      const OperatorContext& context) {
  Operation operation(node, inputs, context);
  return (operation.*known_operators().at(node.op_type()))();
}

}  // namespace hullproof
