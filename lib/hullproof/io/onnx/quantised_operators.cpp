// Quantised models. An integer q stands for (q − zero point) · scale, and an operator on such
// integers quantises what the plain operator gives for the numbers that they stand for.
#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include "hullproof/io/onnx/formulas.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

/// A scale or a zero point, in a shape that broadcasts to the tensor's. A list runs along `axis`.
Tensor parameter_for(Operation& op, std::size_t k, const Shape& shape, std::int64_t axis) {
  const Tensor given = op.input(k).as_float();
  if (given.size() == 1) return given.with_shape({});
  const std::size_t along = axis_index(axis, shape.size());
  Tensor spread = given;
  if (const std::int64_t block = op.integer("block_size", 0); block > 0) {
    if (given.shape.size() != shape.size() ||
        given.shape[along] != (shape[along] + block - 1) / block)
      fail_misfit(shape, given.shape);
    Integers blocks(shape[along]);
    for (std::int64_t j = 0; j < std::ssize(blocks); ++j) blocks[j] = j / block;
    spread = op.tracer.select({&given}, along_axis(given.shape, along, blocks));
  } else if (given.shape.size() == 1) {
    spread.shape.resize(shape.size() - along, 1);
  }
  if (broadcast_shape(shape, spread.shape) != shape) fail_misfit(shape, given.shape);
  return spread;
}

/// Input k less its zero point, which is input `zero` if there is one.
Tensor centred(Operation& op, std::size_t k, std::size_t zero, std::int64_t axis) {
  Tensor values = op.input(k).as_float();
  if (!op.has_input(zero)) return values;
  const Tensor points = parameter_for(op, zero, values.shape, axis);
  if (points.constant && points.constant->values.nonzeros() == 0) return values;
  return op.tracer.subtract(values, points);
}

/// Of input k, which its scale and its zero point follow.
Tensor dequantised(Operation& op, std::size_t k, std::int64_t axis = 1) {
  const Tensor values = centred(op, k, k + 2, axis);
  return op.tracer.multiply(values, parameter_for(op, k + 1, values.shape, axis))
      .with_type(op.input(k + 1).type);
}

Tensor saturated(Tracer& tracer, const Tensor& scaled, const Tensor& zero_points, int type) {
  const ElementType element = element_type(type);
  if (element.format) throw InputError("it quantises to floats");
  const Tensor whole = tracer.staircase(Staircase::Function::round, scaled);
  tracer.set_rounding(Rounding::none);
  return clipped(tracer, tracer.add(whole, zero_points), element.least(), element.most())
      .with_type(type);
}

/// By the scale that is input k, and the zero point after it. Without one the result has `type`.
Tensor quantised(Operation& op, const Tensor& values, std::size_t k, int type,
                 std::int64_t axis = 1) {
  const Tensor scaled =
      op.tracer.divide(values.as_float(), parameter_for(op, k, values.shape, axis));
  if (!op.has_input(k + 1)) return saturated(op.tracer, scaled, scalar_tensor(0, float_type), type);
  return saturated(op.tracer, scaled, parameter_for(op, k + 1, values.shape, axis),
                   op.input(k + 1).type);
}

Tensor quantize(Operation& op) {
  const auto type = static_cast<int>(op.integer("output_dtype", 0));
  if (op.integer("precision", 0) != 0) throw InputError("its precision is not read");
  return quantised(op, op.input(0), 1, type != 0 ? type : uint8_type, op.integer("axis", 1));
}

Tensor dequantize(Operation& op) {
  const Tensor values = dequantised(op, 0, op.integer("axis", 1));
  const auto type = static_cast<int>(op.integer("output_dtype", 0));
  return type != 0 ? values.with_type(type) : values;
}

/// The 256 levels span the values and 0.
Tensor quantize_dynamically(Operation& op) {
  Tracer& tracer = op.tracer;
  const Tensor& values = op.input(0);
  const Groups all = {broadcast_to(values.shape, values.shape).sources};
  const Tensor above = tracer.relu(tracer.extremes(Extreme::largest, values, all, {}));
  const Tensor below =
      tracer.relu(tracer.extremes(Extreme::largest, tracer.negate(values), all, {}));
  const Tensor span = unless_zero(tracer, tracer.add(above, below), 255);
  const Tensor inverse = tracer.divide(scalar_tensor(255, values.type), span);
  op.outputs[1] = tracer.divide(span, scalar_tensor(255, int64_type));
  const Tensor scaled = tracer.multiply(values, inverse);
  op.outputs[2] =
      saturated(tracer, tracer.multiply(below, inverse), scalar_tensor(0, float_type), uint8_type);
  return op.outputs[0] = saturated(tracer, scaled, op.outputs[2], uint8_type);
}

/// The zero points are by row of the first factor, and by column of the second.
Tensor integer_matrix_product(Operation& op) {
  op.round_nothing();
  const Tensor left = centred(op, 0, 2, -2);
  return op.tracer.matrix_product(left, centred(op, 1, 3, -1)).with_type(int32_type);
}

Tensor integer_convolution(Operation& op) {
  op.round_nothing();
  return op.as("Conv", {centred(op, 0, 2, 1), centred(op, 1, 3, 0)}).with_type(int32_type);
}

Tensor quantised_matrix_product(Operation& op) {
  const Tensor product = op.as("MatMul", {dequantised(op, 0, -2), dequantised(op, 3, -1)});
  return quantised(op, product, 6, op.input(0).type, -2);
}

/// Input k, whose scale is the product of those of the two factors.
Tensor product_bias(Operation& op, std::size_t k) {
  return op.tracer.multiply(op.input(k).as_float(), op.tracer.multiply(op.single(1), op.input(4)));
}

Tensor quantised_convolution(Operation& op) {
  if (op.integer("channels_last", 0) != 0) throw InputError("its channels must come first");
  std::vector<Tensor> operands = {dequantised(op, 0), dequantised(op, 3, 0)};
  if (op.has_input(8)) operands.push_back(product_bias(op, 8));
  return quantised(op, op.as("Conv", operands), 6, op.input(0).type);
}

Tensor quantised_gemm(Operation& op) {
  std::vector<Tensor> operands = {dequantised(op, 0),
                                  dequantised(op, 3, op.integer("transB", 0) != 0 ? 0 : 1)};
  if (op.has_input(6))
    operands.push_back(op.tracer.multiply(product_bias(op, 6), op.real("alpha", 1)));
  const Tensor sums = op.as("Gemm", operands);
  return op.has_input(7) ? quantised(op, sums, 7, op.input(0).type) : sums;
}

std::string plain_type(const Operation& op) {
  return op.node.op_type().substr(std::size("QLinear") - 1);
}

/// Each of `count` operands has three inputs, from input `first` on. The result's two follow.
template <std::size_t count, std::size_t first = 0>
Tensor quantised_operator(Operation& op) {
  if (op.integer("channels_last", 0) != 0) throw InputError("its channels must come first");
  std::vector<Tensor> operands;
  for (std::size_t k = 0; k < first + 3 * count; k += k < first ? 1 : 3)
    operands.push_back(k < first ? op.input(k) : dequantised(op, k));
  return quantised(op, op.as(plain_type(op), operands), first + 3 * count, op.input(first).type);
}

Tensor quantised_softmax(Operation& op) {
  if (!op.has("axis") || (op.integer("opset", 0) < 13) != (op.context.opset < 13))
    throw InputError("it needs an axis, and the model's opset");
  return quantised_operator<1>(op);
}

Tensor quantised_concat(Operation& op) {
  std::vector<Tensor> parts = {dequantised(op, 2)};
  for (std::size_t k = 5; k < op.input_count(); k += 3) parts.push_back(dequantised(op, k));
  return quantised(op, op.as("Concat", parts), 0, op.input(2).type);
}

}  // namespace

Operators quantised_operators() {
  return {{"ConvInteger", integer_convolution},
          {"DequantizeLinear", dequantize},
          {"DynamicQuantizeLinear", quantize_dynamically},
          {"MatMulInteger", integer_matrix_product},
          {"QLinearConv", quantised_convolution},
          {"QLinearMatMul", quantised_matrix_product},
          {"QuantizeLinear", quantize},
          {"ms.DequantizeLinear", dequantize},
          {"ms.QGemm", quantised_gemm},
          {"ms.QLinearAdd", quantised_operator<2>},
          {"ms.QLinearAveragePool", quantised_operator<1>},
          {"ms.QLinearConcat", quantised_concat},
          {"ms.QLinearGlobalAveragePool", quantised_operator<1>},
          {"ms.QLinearLeakyRelu", quantised_operator<1>},
          {"ms.QLinearMul", quantised_operator<2>},
          {"ms.QLinearSigmoid", quantised_operator<1>},
          {"ms.QLinearSoftmax", quantised_softmax},
          {"ms.QLinearWhere", quantised_operator<2, 1>},
          {"ms.QuantizeLinear", quantize}};
}

}  // namespace hullproof::tracing
