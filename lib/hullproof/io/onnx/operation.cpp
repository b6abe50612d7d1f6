#include "hullproof/io/onnx/operation.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>

#include "hullproof/io/onnx/subgraphs.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

const std::string& name_of(const onnx::NodeProto& node) {
  return !node.name().empty() || node.output().empty() ? node.name() : node.output(0);
}

const Operators& all_operators() {
  static const Operators table = [] {
    Operators all;
    for (const auto family : {arithmetic_operators, classical_operators, constant_operators,
                              curve_operators, einsum_operators, index_operators, norm_operators,
                              quantised_operators, reduction_operators, resize_operators,
                              sorting_operators, step_operators, window_operators}) {
      all.merge(family());
    }
    return all;
  }();
  return table;
}

Operators::mapped_type find_operator(const onnx::NodeProto& node) {
  const Operators& table = all_operators();
  static const std::map<std::string, std::string> prefixes = {
      {"", ""}, {"ai.onnx", ""}, {"ai.onnx.ml", "ml."}, {"com.microsoft", "ms."}};
  const auto prefix = prefixes.find(node.domain());
  if (prefix == prefixes.end()) return nullptr;
  const auto found = table.find(prefix->second + node.op_type());
  return found != table.end() ? found->second : nullptr;
}

bool passes_masks(const std::string& type) {
  static const std::set<std::string> types = {
      "Add",    "Cast",      "CastLike", "Concat",    "Expand",  "Flatten",
      "Gather", "Identity",  "Reshape",  "Slice",     "Squeeze", "Sum",
      "Tile",   "Transpose", "Trilu",    "Unsqueeze", "Where"};
  return types.contains(type);
}

/// Arithmetic on integers wraps round, which no graph does.
void require_no_overflow(const std::string& type, const Tensor& result) {
  static const std::set<std::string> arithmetic = {"Abs",    "Add", "CumSum", "Einsum", "Gemm",
                                                   "MatMul", "Mul", "Neg",    "Sub",    "Sum"};
  const ElementType element = element_type(result.type);
  if (result.constant || element.format || (element.is_signed && element.bytes >= 4)) return;
  if (arithmetic.contains(type))
    throw InputError(fmt::format("it computes in {}, which may overflow", element.name));
}

}  // namespace

std::string describe_node(const onnx::NodeProto& node) {
  return fmt::format("node {} of type {}", shown(name_of(node)), shown(node.op_type()));
}

const onnx::AttributeProto* find_attribute(const onnx::NodeProto& node, std::string_view name) {
  for (const onnx::AttributeProto& entry : node.attribute()) {
    if (entry.name() == name) return &entry;
  }
  return nullptr;
}

std::set<std::string> operator_types() {
  std::set<std::string> types = {"If"};
  for (const auto& entry : all_operators())
    types.insert(entry.first.substr(entry.first.find('.') + 1));
  return types;
}

void require_known_operator(const onnx::NodeProto& node) {
  if (find_operator(node) != nullptr || is_conditional(node)) return;
  throw InputError(describe_node(node) + " is not read; docs/networks.md lists the types that are");
}

std::map<int, Tensor> Operation::apply() {
  const std::string& name = name_of(node);
  tracer.start_step(is_utf8(name) ? name : node.op_type());
  const auto is_masked = [](const Tensor* own) { return own != nullptr && own->masked; };
  if (passes_masks(node.op_type()) && std::ranges::any_of(inputs_, is_masked))
    return {{0, with_masks()}};
  return results();
}

std::map<int, Tensor> Operation::results() {
  Tensor first = find_operator(node)(*this);
  if (outputs.empty()) outputs[0] = std::move(first);
  for (auto& [place, tensor] : outputs) {
    require_no_overflow(node.op_type(), tensor);
    if (tensor.is_float()) tensor = tracer.as_run(tensor);
  }
  if (tracer.is_approximate()) {
    if (!context.approximate_step) context.approximate_step = describe_node(node);
    tracer.set_rounding(Rounding::each_operation);
  }
  return std::move(outputs);
}

Tensor Operation::as(const std::string& type, const std::vector<Tensor>& operands) {
  onnx::NodeProto plain = node;
  plain.set_op_type(type);
  plain.clear_domain();
  return Operation(plain, addresses_of(operands), context).results().at(0);
}

/// The operator runs twice: on the finite numbers, and on 1 in the place of each −∞.
Tensor Operation::with_masks() {
  std::vector<Tensor> finite(inputs_.size());
  std::vector<Tensor> marks(inputs_.size());
  std::vector<const Tensor*> finite_inputs(inputs_.size());
  std::vector<const Tensor*> mark_inputs(inputs_.size());
  for (std::size_t k = 0; k < inputs_.size(); ++k) {
    if (!has_input(k)) continue;
    const Tensor& own = *inputs_[k];
    finite[k] = {own.shape, own.type, own.constant, own.node, std::max(own.infinite, 0)};
    marks[k] = !own.is_float() ? own : mapped(own, own.type, [&](std::size_t j) {
      return Number{own.masked && (*own.masked)[j] ? 1 : 0};
    });
    if (!marks[k].constant) throw InputError("whether its result is infinite depends on the input");
    finite_inputs[k] = &finite[k];
    mark_inputs[k] = &marks[k];
  }
  Tensor result = Operation(node, finite_inputs, context).results().at(0);
  const Tensor marked = Operation(node, mark_inputs, context).results().at(0);
  if (!result.is_float()) throw InputError("it makes an integer of an infinity");
  std::vector<bool> masked(marked.size());
  for (std::size_t k = 0; k < masked.size(); ++k) masked[k] = !marked.constant->values.is_zero(k);
  if (std::ranges::count(masked, true) == 0) return result;
  if (result.constant && masked.size() == 1) result.infinite = -1;
  result.masked = std::make_shared<const std::vector<bool>>(std::move(masked));
  return result;
}

void Operation::round_nothing() {
  const auto is_rounded = [](const Tensor* own) {
    return own != nullptr && own->constant && !own->constant->errors.empty();
  };
  // The roundings of ordinary sums cover those of a constant.
  if (std::ranges::none_of(inputs_, is_rounded)) tracer.set_rounding(Rounding::none);
}

bool Operation::is_read(int output) const {
  return output < node.output_size() && context.uses.contains(node.output(output));
}

const Tensor& Operation::any_input(std::size_t k) const {
  if (!has_input(k)) throw InputError(fmt::format("its input {} is missing", k + 1));
  return *inputs_[k];
}

const Tensor& Operation::input(std::size_t k) const {
  const Tensor& own = any_input(k);
  if (own.infinite == 0 && !own.masked) return own;
  throw InputError(fmt::format("its input {} is infinite", k + 1));
}

Tensor Operation::aligned_second() const {
  Tensor second = input(1);
  if (context.opset >= 7 || !has("axis")) return second;
  const std::size_t rank = input(0).shape.size();
  const std::size_t spanned = rank - axis_index(integer("axis", 0), rank);
  second.shape.resize(std::max(second.shape.size(), spanned), 1);
  return second;
}

const Tensor& Operation::constant(std::size_t k) const {
  if (!input(k).constant)
    throw InputError(
        fmt::format("its input {} is not a constant, but depends on the model's", k + 1));
  return input(k);
}

Tensor Operation::single(std::size_t k) const {
  if (constant(k).size() != 1)
    throw InputError(fmt::format("its input {} is not one number", k + 1));
  return input(k).with_shape({});
}

Integers Operation::integers(std::size_t k) const {
  const ScaledVector stored = constant(k).constant->values.scaled();
  Integers values;
  for (const Integer& numerator : stored.numerators) {
    const Integer whole = numerator / stored.denominator;
    if (whole * stored.denominator != numerator || !whole.fits_slong_p()) {
      throw InputError(fmt::format("its input {} does not hold integers", k + 1));
    }
    values.push_back(whole.get_si());
  }
  return values;
}

std::int64_t Operation::integer(std::string_view name, std::int64_t otherwise) const {
  const onnx::AttributeProto* entry = find_attribute(node, name);
  if (entry != nullptr && entry->has_f()) throw InputError(fmt::format("{} is no integer", name));
  return entry != nullptr ? entry->i() : otherwise;
}

Tensor Operation::real(std::string_view name, float otherwise) const {
  const onnx::AttributeProto* entry = find_attribute(node, name);
  if (entry != nullptr && entry->has_i()) throw InputError(fmt::format("{} is no float", name));
  const int type = has_input(0) && input(0).is_float() ? input(0).type : float_type;
  Tensor value = float_tensor({}, type, {entry != nullptr ? entry->f() : otherwise});
  if (value.infinite == 0 || node.op_type() == "Clip") return value;
  throw InputError(fmt::format("{} is infinite", name));
}

Tensor Operation::reals(std::string_view name) const {
  const onnx::AttributeProto* entry = find_attribute(node, name);
  if (entry == nullptr) throw InputError(fmt::format("it has no {}", name));
  const std::vector<double> values(entry->floats().begin(), entry->floats().end());
  Tensor tensor = float_tensor({values.size()}, float_type, values);
  if (tensor.infinite != 0 || tensor.masked) throw InputError(fmt::format("{} is infinite", name));
  return tensor;
}

std::string Operation::text(std::string_view name, std::string_view otherwise) const {
  return has(name) ? find_attribute(node, name)->s() : std::string(otherwise);
}

std::optional<Integers> Operation::list(std::string_view name) const {
  const onnx::AttributeProto* entry = find_attribute(node, name);
  if (entry == nullptr) return std::nullopt;
  return Integers(entry->ints().begin(), entry->ints().end());
}

std::optional<Integers> Operation::list_or_input(std::string_view name, std::size_t k) const {
  return has_input(k) ? integers(k) : list(name);
}

std::pair<std::size_t, std::size_t> spanned_axes(const onnx::NodeProto& node, std::size_t rank,
                                                 std::int64_t opset) {
  const bool picks = node.op_type().starts_with("Arg");
  const onnx::AttributeProto* given = find_attribute(node, "axis");
  const std::int64_t otherwise = picks ? 0 : opset < 13 ? 1 : -1;
  const std::size_t first = axis_index(given != nullptr ? given->i() : otherwise, rank);
  // Before opset 13, a Softmax runs over its axis and all later ones.
  return {first, picks || opset >= 13 ? first + 1 : rank};
}

Tensor by_channel(const Tensor& list, const Shape& shape) {
  Shape channels(std::max<std::size_t>(shape.size(), 2) - 1, 1);
  channels[0] = shape.size() > 1 ? shape[1] : 1;
  if (list.shape != Shape{channels[0]}) throw InputError("it needs one value a channel");
  return list.with_shape(channels);
}

}  // namespace hullproof::tracing
