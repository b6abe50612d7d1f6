// Sums, products, and the activations that are piecewise linear.
#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>

#include "hullproof/io/onnx/formulas.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

void require_inference(bool training) {
  if (training) throw InputError("it is in training mode; export the model for inference");
}

/// Before opset 7, a node trains unless it says otherwise.
bool trains_by_default(const Operation& op) {
  return op.context.opset < 7 && op.integer("is_test", 0) == 0;
}

Tensor sum(Operation& op) {
  Tensor total = op.input(0);
  for (std::size_t k = 1; k < op.input_count(); ++k) total = op.tracer.add(total, op.input(k));
  return total;
}

Tensor mean(Operation& op) {
  return op.tracer.divide(sum(op), scalar_tensor(op.input_count(), float_type));
}

Tensor quotient(Operation& op) {
  const Tensor& left = op.input(0);
  const Tensor right = op.aligned_second();
  if (left.is_float() || (left.constant && right.constant)) return op.tracer.divide(left, right);
  op.round_nothing();
  return truncated(op.tracer, op.tracer.divide(left.as_float(), right)).with_type(left.type);
}

/// The weights p of a Softmax add up to 1, so p · v is mean(v) + p · (v − mean(v)). The second
/// factor is then smaller, and so is the slack of a bound on the product.
Tensor matrix_product(Operation& op) {
  const Tensor& left = op.input(0);
  const Tensor& right = op.input(1);
  const std::size_t rank = right.shape.size();
  if (op.tracer.distribution_of(left) == nullptr || right.constant || rank < 2 ||
      left.shape.size() < 2) {
    return op.tracer.matrix_product(left, right);
  }
  const Tensor centre = means(op.tracer, right, reduction_over(right.shape, {rank - 2}));
  return op.tracer.add(op.tracer.matrix_product(left, op.tracer.subtract(right, centre)), centre);
}

Tensor turned(Operation& op, const Tensor& matrix) {
  return op.tracer.select({&matrix}, transposition(matrix.shape, {1, 0}));
}

Tensor gemm(Operation& op) {
  const auto times = [&](const Tensor& tensor, const char* name) {
    const Tensor factor = op.real(name, 1);
    return factor.at(0).value == 1 ? tensor : op.tracer.multiply(tensor, factor);
  };
  Tensor factors[] = {op.input(0), op.input(1)};
  for (const int k : {0, 1}) {
    if (factors[k].shape.size() != 2) {
      throw InputError(fmt::format("the shape {} is not a matrix's", shape_text(factors[k].shape)));
    }
  }
  if (op.integer("transA", 0) != 0) factors[0] = turned(op, factors[0]);
  Tensor& weights = factors[factors[1].constant ? 1 : 0];
  weights = times(weights, "alpha");
  if (op.real("alpha", 1).at(0).value != 1) op.tracer.leave_formula_open();
  Tensor product = op.tracer.matrix_product(factors[0], factors[1], op.integer("transB", 0) != 0);
  if (!op.has_input(2)) return product;
  broadcast_to(op.input(2).shape, product.shape);
  return op.tracer.add(product, times(op.input(2), "beta"));
}

Tensor batch_normalization(Operation& op) {
  require_inference(op.integer("training_mode", 0) != 0 || op.node.output_size() > 1 ||
                    trains_by_default(op));
  const Tensor& values = op.input(0);
  const auto parameter = [&](std::size_t k) { return by_channel(op.constant(k), values.shape); };
  const Tensor scales = parameter(1);
  const Tensor squares = op.tracer.add(parameter(4), op.real("epsilon", 1e-5F));
  // Under the root, a relative error only shrinks.
  const auto inherited = static_cast<double>(squares.roundings() + scales.roundings());
  const Tensor factors = mapped(scales, values.type, [&](std::size_t k) {
    if (squares.at(k).value <= 0) throw InputError("a variance is not positive");
    return times_root(scales.at(k), squares.at(k), true, inherited + 3, op.tracer.spelling.bits);
  });
  op.tracer.leave_formula_open();
  const Tensor centred = op.tracer.add(values, negated(parameter(3)));
  return op.tracer.add(op.tracer.multiply(centred, factors), parameter(2));
}

Tensor dropout(Operation& op) {
  require_inference(trains_by_default(op) || (op.has_input(2) && op.single(2).at(0).value != 0));
  return op.input(0);
}

Tensor parametric_relu(Operation& op) {
  const Tensor& values = op.input(0);
  const Tensor& slopes = op.constant(1);
  // Before opset 7, a list of slopes runs along the channels.
  const bool listed = op.context.opset < 7 && slopes.shape.size() == 1 && slopes.size() > 1 &&
                      values.shape.size() > 1;
  return op.tracer.rectify(values, listed ? by_channel(slopes, values.shape) : slopes);
}

template <Extreme side>
Tensor extreme_of_inputs(Operation& op) {
  std::vector<Tensor> tensors = {op.input(0)};
  for (std::size_t k = 1; k < op.input_count(); ++k) tensors.push_back(op.input(k));
  return op.tracer.extreme(side, tensors);
}

Tensor clip(Operation& op) {
  Tensor values = op.input(0);
  for (const auto& [k, name, side] :
       {std::tuple(1, "min", Extreme::largest), std::tuple(2, "max", Extreme::least)}) {
    const int open = -static_cast<int>(side);
    if ((!op.has_input(k) && !op.has(name)) || op.is_infinite(k, open)) continue;
    const Tensor bound = op.varies(k)      ? op.input(k).with_shape({})
                         : op.has_input(k) ? op.single(k)
                                           : op.real(name, 0);
    if (bound.infinite == open) continue;
    if (bound.infinite != 0) throw InputError("its result is infinite");
    values = op.tracer.extreme(side, {values, bound});
  }
  return values;
}

Tensor hard_sigmoid(Operation& op) {
  const Tensor line =
      op.tracer.add(op.tracer.multiply(op.input(0), op.real("alpha", 0.2F)), op.real("beta", 0.5F));
  return clipped(op.tracer, line, 0, 1);
}

}  // namespace

Operators arithmetic_operators() {
  return {
      {"Abs", [](Operation& op) { return op.tracer.magnitude(op.input(0)); }},
      {"Add", [](Operation& op) { return op.tracer.add(op.input(0), op.aligned_second()); }},
      {"BatchNormalization", batch_normalization},
      {"Clip", clip},
      {"Div", quotient},
      {"Dropout", dropout},
      {"Gemm", gemm},
      {"HardSigmoid", hard_sigmoid},
      {"LeakyRelu",
       [](Operation& op) { return op.tracer.rectify(op.input(0), op.real("alpha", 0.01F)); }},
      {"MatMul", matrix_product},
      {"Max", extreme_of_inputs<Extreme::largest>},
      {"Mean", mean},
      {"Min", extreme_of_inputs<Extreme::least>},
      {"Mul", [](Operation& op) { return op.tracer.multiply(op.input(0), op.aligned_second()); }},
      {"Neg", [](Operation& op) { return op.tracer.negate(op.input(0)); }},
      {"PRelu", parametric_relu},
      {"Relu", [](Operation& op) { return op.tracer.relu(op.input(0)); }},
      {"Sub", [](Operation& op) { return op.tracer.subtract(op.input(0), op.aligned_second()); }},
      {"Sum", sum}};
}

}  // namespace hullproof::tracing
