// The normalisations that divide by a length or a deviation of the values themselves.
#include "hullproof/io/onnx/formulas.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

struct Standardised {
  Tensor values;
  Tensor centres;
  Tensor inverse_deviations;
};

/// Divided by the root of the mean square plus epsilon, after taking off the mean if it `centres`.
Standardised standardised(Operation& op, const Tensor& tensor, std::size_t first_axis,
                          bool centres) {
  op.approximate();
  Tracer& tracer = op.tracer;
  const Reduction over = reduction_over(tensor.shape, axis_range(first_axis, tensor.shape.size()));
  Standardised result{tensor, {}, {}};
  if (centres) {
    result.centres = means(tracer, tensor, over);
    result.values = tracer.subtract(tensor, result.centres);
  }
  const Tensor squares = means(tracer, tracer.curve(Curve::Function::square, result.values), over);
  const Tensor deviations =
      tracer.curve(Curve::Function::sqrt, tracer.add(squares, op.real("epsilon", 1e-5F)));
  result.inverse_deviations = tracer.curve(Curve::Function::reciprocal, deviations);
  result.values = tracer.multiply(result.values, result.inverse_deviations);
  return result;
}

template <bool centres>
Tensor layer_normalization(Operation& op) {
  const Shape& shape = op.input(0).shape;
  const Standardised own =
      standardised(op, op.input(0), axis_index(op.integer("axis", -1), shape.size()), centres);
  broadcast_to(op.input(1).shape, shape);
  Tensor result = op.tracer.multiply(own.values, op.input(1));
  if (centres && op.has_input(2)) {
    broadcast_to(op.input(2).shape, shape);
    result = op.tracer.add(result, op.input(2));
  }
  if (centres && op.is_read(1)) op.outputs[1] = own.centres;
  if (centres && op.is_read(2)) op.outputs[2] = own.inverse_deviations;
  return op.outputs[0] = result;
}

/// Inputs 1 and 2 have a factor and a bias for each channel.
Tensor with_channel_line(Operation& op, const Tensor& values) {
  const Tensor scaled = op.tracer.multiply(values, by_channel(op.input(1), values.shape));
  return op.tracer.add(scaled, by_channel(op.input(2), values.shape));
}

Tensor instance_normalization(Operation& op) {
  if (op.input(0).shape.size() < 3) throw InputError("its input has no axis after the channels");
  return with_channel_line(op, standardised(op, op.input(0), 2, true).values);
}

/// Before opset 21, the factors and biases are by group.
Tensor group_normalization(Operation& op) {
  const Shape& shape = op.input(0).shape;
  const std::size_t groups = op.integer("num_groups", 0);
  if (shape.size() < 2 || groups == 0 || shape[1] % groups != 0 || op.input(0).size() == 0)
    throw InputError("the groups do not divide the channels");
  const Tensor grouped =
      op.input(0).with_shape({shape[0], groups, op.input(0).size() / shape[0] / groups});
  const Tensor values = standardised(op, grouped, 2, true).values;
  return with_channel_line(op, op.context.opset < 21 ? values : values.with_shape(shape))
      .with_shape(shape);
}

Tensor lp_normalization(Operation& op) {
  op.approximate();
  const Tensor& tensor = op.input(0);
  const std::int64_t p = op.integer("p", 2);
  if (p != 1 && p != 2) throw InputError("its p is neither 1 nor 2");
  const Reduction over =
      reduction_over(tensor.shape, axis_set({op.integer("axis", -1)}, tensor.shape.size()));
  return normalised(op.tracer, tensor, over, static_cast<int>(p));
}

}  // namespace

Operators norm_operators() {
  return {{"GroupNormalization", group_normalization},
          {"InstanceNormalization", instance_normalization},
          {"LayerNormalization", layer_normalization<true>},
          {"LpNormalization", lp_normalization},
          {"RMSNormalization", layer_normalization<false>}};
}

}  // namespace hullproof::tracing
