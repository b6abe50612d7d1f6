// The operators that work along some axes: reductions, Softmax and ArgMax.
#include <algorithm>

#include "hullproof/io/onnx/formulas.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

/// Of input 0. The result has the reduction's shape.
using Reducer = Tensor (*)(Operation&, const Reduction&);

/// For a result that need not be whole.
const Tensor& float_input(const Operation& op) {
  if (op.varies(0) && !op.input(0).is_float())
    throw InputError("it rounds its result to an integer");
  return op.input(0);
}

Tensor total(Operation& op, const Reduction& over) {
  return op.tracer.sums(op.input(0), over.groups, over.shape);
}

Tensor average(Operation& op, const Reduction& over) {
  return means(op.tracer, float_input(op), over);
}

template <Extreme side>
Tensor outermost(Operation& op, const Reduction& over) {
  if (op.input(0).size() == 0) throw InputError("its input is empty");
  return op.tracer.extremes(side, op.input(0), over.groups, over.shape);
}

Tensor sum_of_magnitudes(Operation& op, const Reduction& over) {
  return norms(op.tracer, op.input(0), over, 1);
}

Tensor length(Operation& op, const Reduction& over) {
  op.approximate();
  return norms(op.tracer, float_input(op), over, 2);
}

Tensor total_of_squares(Operation& op, const Reduction& over) {
  return op.tracer.sums(op.tracer.multiply(op.input(0), op.input(0)), over.groups, over.shape);
}

Tensor log_of_total(Operation& op, const Reduction& over) {
  const Tensor sums = op.tracer.sums(float_input(op), over.groups, over.shape);
  op.approximate();
  return op.tracer.curve(Curve::Function::log, sums);
}

Tensor log_of_exponentials(Operation& op, const Reduction& over) {
  op.approximate();
  return log_sum_exp(op.tracer, float_input(op), over);
}

/// Of one member after another. Products round alike in any order.
Tensor product_of_all(Operation& op, const Reduction& over) {
  Tensor result = mapped({over.shape}, op.input(0).type, [](std::size_t) { return Number{1}; });
  for (std::size_t k = 0; !over.groups.empty() && k < over.groups[0].size(); ++k) {
    Selection members{over.shape, {}};
    for (const std::vector<std::size_t>& group : over.groups) members.sources.push_back(group[k]);
    const Tensor factors = op.tracer.select({&op.input(0)}, members);
    result = k == 0 ? factors : op.tracer.multiply(result, factors);
  }
  return result;
}

Tensor without_axes(const Operation& op, const Tensor& reduced, const std::set<std::size_t>& axes) {
  if (op.integer("keepdims", 1) != 0) return reduced;
  Shape shape;
  for (std::size_t k = 0; k < reduced.shape.size(); ++k) {
    if (!axes.contains(k)) shape.push_back(reduced.shape[k]);
  }
  return reduced.with_shape(shape);
}

/// `keeps_single` says that the reduction of one value is that value.
template <Reducer reducer, bool keeps_single = true>
Tensor reduce(Operation& op) {
  const Shape& shape = op.input(0).shape;
  const Integers listed = op.list_or_input("axes").value_or(Integers());
  if (listed.empty() && op.integer("noop_with_empty_axes", 0) != 0) {
    if (keeps_single) return op.input(0);
    throw InputError("runtimes differ on its noop_with_empty_axes");
  }
  const std::set<std::size_t> axes =
      listed.empty() ? axis_range(0, shape.size()) : axis_set(listed, shape.size());
  return without_axes(op, reducer(op, reduction_over(shape, axes)), axes);
}

template <Reducer reducer>
Tensor global_pool(Operation& op) {
  const Shape& shape = op.input(0).shape;
  return reducer(op, reduction_over(shape, axis_range(2, shape.size())));
}

std::set<std::size_t> own_axes(const Operation& op) {
  const auto [first, last] = spanned_axes(op.node, op.any_input(0).shape.size(), op.context.opset);
  return axis_range(first, last);
}

template <bool logarithmic>
Tensor normalised_exponentials(Operation& op) {
  op.approximate();
  const Tensor& scores = !logarithmic && op.any_input(0).masked ? op.any_input(0) : op.input(0);
  return (logarithmic ? log_softmax : softmax)(op.tracer, scores,
                                               reduction_over(scores.shape, own_axes(op)));
}

template <Extreme side>
Tensor place_of_extreme(Operation& op) {
  op.round_nothing();
  Tensor values = op.input(0).as_float();
  const std::set<std::size_t> axes = own_axes(op);
  // A Softmax keeps the order of its scores.
  const Tracer::Distribution* shares = op.tracer.distribution_of(values);
  if (shares != nullptr && !shares->scores.masked && axes.contains(values.shape.size() - 1))
    values = shares->scores.with_shape(values.shape);
  const Tensor places =
      place_of_largest(op.tracer, side == Extreme::least ? op.tracer.negate(values) : values,
                       reduction_over(values.shape, axes), op.integer("select_last_index", 0) != 0);
  return without_axes(op, places, axes);
}

Tensor running_sums(Operation& op) {
  const Tensor& tensor = op.input(0);
  op.single(1);
  const std::size_t axis = axis_index(op.integers(1)[0], tensor.shape.size());
  element_count({tensor.size(), tensor.shape[axis]});
  const std::size_t own = op.integer("exclusive", 0) != 0 ? 0 : 1;
  Groups sums(tensor.size());
  for (const std::vector<std::size_t>& row : reduction_over(tensor.shape, {axis}).groups) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      sums[row[k]] = op.integer("reverse", 0) != 0 ? Shape(row.begin() + k + 1 - own, row.end())
                                                   : Shape(row.begin(), row.begin() + k + own);
    }
  }
  return op.tracer.sums(tensor, sums, tensor.shape);
}

}  // namespace

Operators reduction_operators() {
  return {{"ArgMax", place_of_extreme<Extreme::largest>},
          {"ArgMin", place_of_extreme<Extreme::least>},
          {"CumSum", running_sums},
          {"GlobalAveragePool", global_pool<average>},
          {"GlobalMaxPool", global_pool<outermost<Extreme::largest>>},
          {"LogSoftmax", normalised_exponentials<true>},
          {"ReduceL1", reduce<sum_of_magnitudes, false>},
          {"ReduceL2", reduce<length, false>},
          {"ReduceLogSum", reduce<log_of_total, false>},
          {"ReduceLogSumExp", reduce<log_of_exponentials>},
          {"ReduceMax", reduce<outermost<Extreme::largest>>},
          {"ReduceMean", reduce<average>},
          {"ReduceMin", reduce<outermost<Extreme::least>>},
          {"ReduceProd", reduce<product_of_all>},
          {"ReduceSum", reduce<total>},
          {"ReduceSumSquare", reduce<total_of_squares, false>},
          {"Softmax", normalised_exponentials<false>}};
}

}  // namespace hullproof::tracing
