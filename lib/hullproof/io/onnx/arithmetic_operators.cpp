// Sums, products, normalisations and activations.
#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>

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

/// Before opset 7, the attribute `axis` says where the second operand's axes start.
Tensor aligned_second(const Operation& op) {
  Tensor second = op.input(1);
  if (op.context.opset >= 7 || !op.has("axis")) return second;
  const std::size_t rank = op.input(0).shape.size();
  const std::size_t spanned = rank - axis_index(op.integer("axis", 0), rank);
  second.shape.resize(std::max(second.shape.size(), spanned), 1);
  return second;
}

Tensor sum(Operation& op) {
  Tensor total = op.input(0);
  for (std::size_t k = 1; k < op.input_count(); ++k) total = op.tracer.add(total, op.input(k));
  return total;
}

Tensor mean(Operation& op) {
  return op.tracer.divide(sum(op), scalar_tensor(op.input_count(), float_type));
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

/// A list with a value for each channel of the tensor, in a shape that broadcasts to it.
Tensor by_channel(const Tensor& list, const Shape& shape) {
  Shape channels(std::max<std::size_t>(shape.size(), 2) - 1, 1);
  channels[0] = shape.size() > 1 ? shape[1] : 1;
  if (list.shape != Shape{channels[0]}) throw InputError("it needs one value a channel");
  return list.with_shape(channels);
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
    return op.times_root(scales.at(k), squares.at(k), true, inherited + 3);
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
    const Tensor bound = op.has_input(k) ? op.single(k) : op.real(name, 0);
    if (bound.infinite == open) continue;
    if (bound.infinite != 0) throw InputError("its result is infinite");
    values = op.tracer.extreme(side, {values, bound});
  }
  return values;
}

Tensor scaler(Operation& op) {
  const Tensor& values = op.input(0);
  const Tensor offsets = op.reals("offset");
  const Tensor scales = op.reals("scale");
  if (values.shape.size() > 2) throw InputError("its input is not rows of features");
  for (const Tensor* list : {&offsets, &scales}) broadcast_to(list->shape, values.shape);
  return op.tracer.multiply(op.tracer.add(values, negated(offsets)), scales);
}

Tensor linear_scores(Operation& op, std::size_t targets) {
  const Tensor& values = op.input(0);
  if (values.shape.empty() || values.shape.size() > 2 || values.size() == 0) {
    throw InputError("its input is not rows of features");
  }
  if (op.text("post_transform", "NONE") != "NONE" && &op.node != op.context.left_off) {
    throw InputError("its post_transform is read only as a last SOFTMAX or LOGISTIC");
  }
  const std::size_t features = values.shape.back();
  const Tensor weights = op.reals("coefficients").with_shape({targets, features});
  Tensor scores = op.tracer.matrix_product(values.with_shape({values.size() / features, features}),
                                           weights, true);
  return op.has("intercepts") ? op.tracer.add(scores, op.reals("intercepts").with_shape({targets}))
                              : scores;
}

Tensor linear_classifier(Operation& op) {
  const onnx::AttributeProto* names = find_attribute(op.node, "classlabels_strings");
  const std::size_t classes = op.list("classlabels_ints").value_or(Integers()).size() +
                              (names != nullptr ? names->strings_size() : 0);
  if (op.node.output_size() != 2 || classes < 2)
    throw InputError("it needs two outputs, and classes");
  return op.outputs[1] = linear_scores(op, classes);
}

}  // namespace

Operators arithmetic_operators() {
  return {
      {"Abs",
       [](Operation& op) { return op.tracer.rectify(op.input(0), scalar_tensor(-1, int64_type)); }},
      {"Add", [](Operation& op) { return op.tracer.add(op.input(0), aligned_second(op)); }},
      {"BatchNormalization", batch_normalization},
      {"Clip", clip},
      {"Div", [](Operation& op) { return op.tracer.divide(op.input(0), aligned_second(op)); }},
      {"Dropout", dropout},
      {"Gemm", gemm},
      {"LeakyRelu",
       [](Operation& op) { return op.tracer.rectify(op.input(0), op.real("alpha", 0.01F)); }},
      {"MatMul", [](Operation& op) { return op.tracer.matrix_product(op.input(0), op.input(1)); }},
      {"Max", extreme_of_inputs<Extreme::largest>},
      {"Mean", mean},
      {"Min", extreme_of_inputs<Extreme::least>},
      {"Mul", [](Operation& op) { return op.tracer.multiply(op.input(0), aligned_second(op)); }},
      {"Neg", [](Operation& op) { return op.tracer.negate(op.input(0)); }},
      {"PRelu", parametric_relu},
      {"Relu",
       [](Operation& op) { return op.tracer.rectify(op.input(0), scalar_tensor(0, int64_type)); }},
      {"Sub",
       [](Operation& op) {
         return op.tracer.add(op.input(0), op.tracer.negate(aligned_second(op)));
       }},
      {"Sum", sum},
      {"ml.LinearClassifier", linear_classifier},
      {"ml.LinearRegressor",
       [](Operation& op) { return linear_scores(op, op.integer("targets", 1)); }},
      {"ml.Scaler", scaler}};
}

}  // namespace hullproof::tracing
