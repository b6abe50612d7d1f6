// The operators that make constants, as exporters use them to compute shapes and weights.
#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <utility>

#include "hullproof/io/networks/network_limits.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/onnx/stored_tensor.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

Tensor constant_value(Operation& op) {
  if (op.has("value"))
    return decode_tensor(find_attribute(op.node, "value")->t(), op.context.folder);
  if (op.has("value_float"))
    return float_tensor({}, float_type, {find_attribute(op.node, "value_float")->f()});
  if (op.has("value_floats")) return op.reals("value_floats");
  if (op.has("value_int")) return scalar_tensor(op.integer("value_int", 0), int64_type);
  if (const std::optional<Integers> values = op.list("value_ints")) return integer_tensor(*values);
  throw InputError("it holds no dense numbers");
}

Tensor constant_of_shape(Operation& op) {
  const Tensor value =
      op.has("value") ? constant_value(op).with_shape({}) : scalar_tensor(0, float_type);
  if (value.infinite > 0) throw InputError("its value is infinite");
  const Integers lengths = op.integers(0);
  Tensor filled = selected({&value}, broadcast_to({}, {lengths.begin(), lengths.end()}));
  if (value.masked) filled.masked = std::make_shared<const std::vector<bool>>(filled.size(), true);
  return filled;
}

Tensor shape_of(Operation& op) {
  const Shape& lengths = op.any_input(0).shape;
  const auto rank = static_cast<std::int64_t>(lengths.size());
  const auto place = [&](std::int64_t axis) {
    return lengths.begin() + std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const auto start = place(op.integer("start", 0));
  return integer_tensor({start, std::max(start, place(op.integer("end", rank)))});
}

Tensor range(Operation& op) {
  const Number start = op.single(0).at(0);
  const Number step = op.single(2).at(0);
  const Number length = (op.single(1).at(0) + -start) / step;
  const Tensor steps =
      constant_tensor({}, op.input(0).is_float() ? op.input(0).type : float_type, {length});
  const Integer count =
      ceiling_of(op.input(0).is_float() ? steps.settled(0, Jumps::at_integers) : length.value);
  if (count > max_weights)
    throw InputError(fmt::format("it is past the limit of {} numbers", max_weights));
  Number next = start;
  return mapped({{count > 0 ? count.get_ui() : 0}}, op.input(0).type,
                [&](std::size_t) { return std::exchange(next, next + step); });
}

}  // namespace

Operators constant_operators() {
  return {
      {"Constant", constant_value},
      {"ConstantOfShape", constant_of_shape},
      {"Range", range},
      {"Shape", shape_of},
      {"Size", [](Operation& op) { return scalar_tensor(op.any_input(0).size(), int64_type); }}};
}

}  // namespace hullproof::tracing
