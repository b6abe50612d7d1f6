// The operators that make constants, as exporters use them to compute shapes and weights.
#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <cmath>

#include "hullproof/io/networks/network_limits.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/onnx/stored_tensor.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

Integer floor_of(const Rational& value) {
  Integer whole;
  mpz_fdiv_q(whole.get_mpz_t(), value.get_num_mpz_t(), value.get_den_mpz_t());
  return whole;
}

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
  if (value.infinite != 0) throw InputError("its value is infinite");
  const Integers lengths = op.integers(0);
  return selected({&value}, broadcast_to({}, {lengths.begin(), lengths.end()}));
}

Tensor shape_of(Operation& op) {
  const Shape& lengths = op.input(0).shape;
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
      -floor_of(op.input(0).is_float() ? -steps.settled(0, true) : Rational(-length.value));
  if (count > max_weights)
    throw InputError(fmt::format("it is past the limit of {} numbers", max_weights));
  Number next = start;
  return mapped({{count > 0 ? count.get_ui() : 0}}, op.input(0).type,
                [&](std::size_t) { return std::exchange(next, next + step); });
}

Tensor cast_to(Operation& op, std::int64_t target) {
  const Tensor& tensor = op.input(0);
  const std::optional<FloatFormat> format = element_type(target).format;
  const auto type = static_cast<int>(target);
  if (tensor.constant) {
    return mapped(tensor, type, [&](std::size_t k) -> Number {
      if (type == bool_type) return {tensor.settled(k, true) == 0 ? 0 : 1};
      if (!format) return {Integer(tensor.settled(k, true))};
      const auto [value, error, doubt] = tensor.at(k);
      const std::optional<double> nearest = rounded(value - doubt, *format);
      if (!nearest) throw InputError(describe(value) + " overflows the float type");
      if (doubt > 0 && nearest != rounded(value + doubt, *format)) {
        // One of the two ways, and either lies within a step of the format.
        const double step = std::ldexp(std::abs(*nearest) + doubt, 2 - format->significant_bits);
        return rounded_once(value, error + std::abs(*nearest), 2 * doubt + step);
      }
      return rounded_once(*nearest, error == 0 ? 0 : error + std::abs(*nearest));
    });
  }
  if (!format) throw InputError("it rounds a value of the network to an integer");
  const FloatFormat from = element_type(tensor.type).format.value_or(*format);
  const bool narrows = format->significant_bits < from.significant_bits ||
                       format->largest_exponent < from.largest_exponent;
  if (narrows) op.context.narrowings.insert(type);
  Tensor result = narrows ? op.tracer.round(tensor) : tensor;
  result.type = type;
  return result;
}

template <int sign>
Tensor whole_part(Operation& op) {
  const Tensor& tensor = op.constant(0);
  return mapped(tensor, tensor.type, [&](std::size_t k) {
    return rounded_once(sign * floor_of(sign * tensor.settled(k, true)), 0);
  });
}

Tensor root(Operation& op) {
  const Tensor& tensor = op.constant(0);
  return mapped(tensor, tensor.type, [&](std::size_t k) {
    const Number square = tensor.at(k);
    if (square.value < 0) throw InputError("it takes the root of a negative number");
    return op.times_root({1}, square, false,
                         square.error == 0 ? 0 : square.error / square.value.get_d());
  });
}

Tensor power(Operation& op) {
  const Tensor& bases = op.constant(0);
  const Integers exponents = op.integers(1);
  return combined(bases, op.input(1), bases.type, [&](std::size_t i, std::size_t j) {
    if (exponents[j] < 0 || exponents[j] > 64) throw InputError("only the powers 0 to 64 are read");
    Number result{1};
    for (std::int64_t k = 0; k < exponents[j]; ++k) result = result * bases.at(i);
    return result;
  });
}

/// An operator on two constants that jumps, so that they must be as every run has them.
template <class Function>
Tensor on_settled(Operation& op, int type, const Function& function) {
  const Tensor& left = op.constant(0);
  const Tensor& right = op.constant(1);
  return combined(left, right, type, [&](std::size_t i, std::size_t j) {
    return rounded_once(Rational(function(left.settled(i, false), right.settled(j, false))), 0);
  });
}

Tensor remainder(Operation& op) {
  return on_settled(
      op, op.input(0).type, [&](const Rational& left, const Rational& right) -> Rational {
        const Rational quotient = (Number{left} / Number{right}).value;
        return left - right * (op.integer("fmod", 0) != 0 ? Integer(quotient) : floor_of(quotient));
      });
}

template <class Test>
Tensor compared(Operation& op) {
  return on_settled(op, bool_type, [](const Rational& left, const Rational& right) {
    return Test()(cmp(left, right), 0) ? 1 : 0;
  });
}

template <class Test>
Tensor connected(Operation& op) {
  return on_settled(op, bool_type, [](const Rational& left, const Rational& right) {
    return Test()(left != 0, right != 0) ? 1 : 0;
  });
}

Tensor complement(Operation& op) {
  const Tensor& tensor = op.constant(0);
  return mapped(tensor, bool_type,
                [&](std::size_t k) { return Number{tensor.at(k).value == 0 ? 1 : 0}; });
}

}  // namespace

Operators constant_operators() {
  return {{"And", connected<std::logical_and<>>},
          {"Cast", [](Operation& op) { return cast_to(op, op.integer("to", 0)); }},
          {"CastLike", [](Operation& op) { return cast_to(op, op.input(1).type); }},
          {"Ceil", whole_part<-1>},
          {"Constant", constant_value},
          {"ConstantOfShape", constant_of_shape},
          {"Equal", compared<std::equal_to<>>},
          {"Floor", whole_part<1>},
          {"Greater", compared<std::greater<>>},
          {"GreaterOrEqual", compared<std::greater_equal<>>},
          {"Less", compared<std::less<>>},
          {"LessOrEqual", compared<std::less_equal<>>},
          {"Mod", remainder},
          {"Not", complement},
          {"Or", connected<std::logical_or<>>},
          {"Pow", power},
          {"Range", range},
          {"Reciprocal",
           [](Operation& op) {
             return op.tracer.divide(scalar_tensor(1, op.input(0).type), op.input(0));
           }},
          {"Shape", shape_of},
          {"Size", [](Operation& op) { return scalar_tensor(op.input(0).size(), int64_type); }},
          {"Sqrt", root}};
}

}  // namespace hullproof::tracing
