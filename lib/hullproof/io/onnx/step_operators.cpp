// The operators that jump: roundings, casts, comparisons and logic. Their constants must be as
// every float run has them.
#include <algorithm>
#include <cmath>

#include "hullproof/io/onnx/formulas.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

using Stairs = Staircase::Function;

template <Stairs function>
Tensor plain_staircase(Operation& op) {
  return op.tracer.staircase(function, op.input(0));
}

Tensor ceiling(Operation& op) {
  return op.tracer.negate(op.tracer.staircase(Stairs::floor, op.tracer.negate(op.input(0))));
}

Tensor cast_constant(const Tensor& tensor, int type) {
  const std::optional<FloatFormat> format = element_type(type).format;
  return mapped(tensor, type, [&](std::size_t k) -> Number {
    if (type == bool_type) return {tensor.settled(k, Jumps::at_integers) == 0 ? 0 : 1};
    if (!format) return {Integer(tensor.settled(k, Jumps::at_integers))};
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

/// An integer loses its high bits. A float outside the type's range has no defined result.
Tensor cast_to_integer(Tracer& tracer, const Tensor& tensor, const ElementType& to) {
  const ElementType from = element_type(tensor.type);
  const Rational span = to.most() - to.least() + 1;
  if (from.format) {
    const Tensor whole = truncated(tracer, tensor);
    const Tensor above = tracer.scale(tracer.shift(whole, fraction(1, 2) - to.least()), 1 / span);
    const Tensor below = is_false(tracer, above);
    const Shape flat = {above.size()};
    return guarded(tracer, whole, tracer.select({&above, &below}, concatenation({flat, flat}, 0)));
  }
  const bool fits = to.least() <= from.least() && from.most() <= to.most();
  if (fits || tensor.type == bool_type) return tensor;
  const Tensor turns = tracer.scale(tracer.shift(tensor, fraction(1, 2) - to.least()), 1 / span);
  return tracer.subtract(tensor, tracer.scale(tracer.staircase(Stairs::floor, turns), span));
}

Tensor cast_to(Operation& op, std::int64_t target) {
  const Tensor& tensor = op.input(0);
  const ElementType to = element_type(target);
  const ElementType from = element_type(tensor.type);
  const auto type = static_cast<int>(target);
  if (tensor.constant) return cast_constant(tensor, type);
  if (type == tensor.type) return tensor;
  if (!to.format) {
    op.round_nothing();
    return (type == bool_type ? is_unequal(op.tracer, tensor, scalar_tensor(0, float_type))
                              : cast_to_integer(op.tracer, tensor, to))
        .with_type(type);
  }
  const bool narrows =
      from.format && (to.format->significant_bits < from.format->significant_bits ||
                      to.format->largest_exponent < from.format->largest_exponent);
  if (narrows) op.context.narrowings.insert(type);
  return (narrows || (!from.format && from.bytes > 1) ? op.tracer.round(tensor) : tensor)
      .with_type(type);
}

template <class Function>
Tensor on_settled(Operation& op, int type, const Function& function) {
  const Tensor& left = op.constant(0);
  const Tensor right = op.aligned_second();
  return combined(left, right, type, [&](std::size_t i, std::size_t j) {
    return rounded_once(
        Rational(function(left.settled(i, Jumps::anywhere), right.settled(j, Jumps::anywhere))), 0);
  });
}

Tensor remainder(Operation& op) {
  const bool truncates = op.integer("fmod", 0) != 0;
  if (!op.varies(0) && !op.varies(1)) {
    return on_settled(op, op.input(0).type,
                      [&](const Rational& left, const Rational& right) -> Rational {
                        const Rational ratio = (Number{left} / Number{right}).value;
                        return left - right * (truncates ? Integer(ratio) : floor_of(ratio));
                      });
  }
  op.round_nothing();
  Tracer& tracer = op.tracer;
  const Tensor ratio = tracer.divide(op.input(0).as_float(), op.input(1));
  const Tensor whole =
      truncates ? truncated(tracer, ratio) : tracer.staircase(Stairs::floor, ratio);
  return tracer.subtract(op.input(0), tracer.multiply(whole, op.input(1)))
      .with_type(op.input(0).type);
}

/// `Test` compares the sign of left − right with 0.
template <class Test>
Tensor compared(Operation& op) {
  if (!op.varies(0) && !op.varies(1)) {
    return on_settled(op, bool_type, [](const Rational& left, const Rational& right) {
      return Test()(cmp(left, right), 0) ? 1 : 0;
    });
  }
  op.round_nothing();
  const Tensor& left = op.input(0);
  const Tensor right = op.aligned_second();
  const bool at_tie = Test()(0, 0);
  const Tensor differs = Test()(-1, 0) == at_tie  ? is_above(op.tracer, left, right)
                         : Test()(1, 0) == at_tie ? is_above(op.tracer, right, left)
                                                  : is_unequal(op.tracer, left, right);
  return (at_tie ? is_false(op.tracer, differs) : differs).with_type(bool_type);
}

/// Of two truths with the sum s, both hold where max(0, s − 1) is 1. The result is
/// of_sum · s + of_both · that.
template <int of_sum, int of_both>
Tensor connected(Operation& op) {
  op.round_nothing();
  Tracer& tracer = op.tracer;
  const Tensor sum = tracer.add(op.input(0).as_float(), op.aligned_second());
  const Tensor both = tracer.scale(tracer.relu(tracer.shift(sum, -1)), of_both);
  return (of_sum == 0 ? both : tracer.add(sum, both)).with_type(bool_type);
}

Tensor complement(Operation& op) {
  op.round_nothing();
  return is_false(op.tracer, op.input(0));
}

/// t − bias above the threshold, and else 0.
Tensor beyond(Tracer& tracer, const Tensor& t, const Rational& threshold, const Rational& bias) {
  const Tensor lead = tracer.shift(t, -threshold);
  Tensor excess = tracer.relu(lead);
  if (threshold == bias) return excess;
  return tracer.add(excess, tracer.scale(tracer.staircase(Stairs::step, lead), threshold - bias));
}

Tensor thresholded_relu(Operation& op) {
  op.round_nothing();
  return op.tracer.as_layer(beyond(op.tracer, op.input(0), op.real("alpha", 1).at(0).value, 0));
}

Tensor shrink(Operation& op) {
  Tracer& tracer = op.tracer;
  const Rational threshold = op.real("lambd", 0.5F).at(0).value;
  const Rational bias = op.real("bias", 0).at(0).value;
  if (threshold < 0 || !op.input(0).is_float())
    throw InputError("it needs floats, and a lambd of at least 0");
  op.round_nothing();
  const Tensor above = beyond(tracer, op.input(0), threshold, bias);
  const Tensor exact =
      tracer.subtract(above, beyond(tracer, tracer.negate(op.input(0)), threshold, bias));
  tracer.set_rounding(Rounding::each_operation);
  return tracer.as_layer(tracer.round(exact));
}

}  // namespace

Operators step_operators() {
  return {{"And", connected<0, 1>},
          {"Cast", [](Operation& op) { return cast_to(op, op.integer("to", 0)); }},
          {"CastLike", [](Operation& op) { return cast_to(op, op.any_input(1).type); }},
          {"Ceil", ceiling},
          {"Equal", compared<std::equal_to<>>},
          {"Floor", plain_staircase<Stairs::floor>},
          {"Greater", compared<std::greater<>>},
          {"GreaterOrEqual", compared<std::greater_equal<>>},
          {"Less", compared<std::less<>>},
          {"LessOrEqual", compared<std::less_equal<>>},
          {"Mod", remainder},
          {"Not", complement},
          {"Or", connected<1, -1>},
          {"Round", plain_staircase<Stairs::round>},
          {"Shrink", shrink},
          {"Sign", plain_staircase<Stairs::sign>},
          {"ThresholdedRelu", thresholded_relu},
          {"Xor", connected<1, -2>}};
}

}  // namespace hullproof::tracing
