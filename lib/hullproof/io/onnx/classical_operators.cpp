// The operators of ai.onnx.ml, as scikit-learn's converter writes them.
#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "hullproof/io/onnx/formulas.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

/// Input 0 as a matrix with a row for each point.
Tensor feature_rows(const Operation& op) {
  const Tensor& values = op.input(0);
  if (values.shape.empty() || values.shape.size() > 2 || values.size() == 0)
    throw InputError("its input is not rows of features");
  return values.as_float().with_shape({values.size() / values.shape.back(), values.shape.back()});
}

Tensor scaler(Operation& op) {
  const Tensor values = op.input(0).as_float();
  const Tensor offsets = op.reals("offset");
  const Tensor scales = op.reals("scale");
  if (values.shape.size() > 2) throw InputError("its input is not rows of features");
  for (const Tensor* list : {&offsets, &scales}) broadcast_to(list->shape, values.shape);
  return op.tracer.multiply(op.tracer.subtract(values, offsets), scales);
}

Tensor normalizer(Operation& op) {
  op.approximate();
  const std::string norm = op.text("norm", "MAX");
  if (norm != "L1" && norm != "L2")
    throw InputError(fmt::format("the norm {} is not read", shown(norm)));
  const Tensor rows = feature_rows(op);
  return normalised(op.tracer, rows, reduction_over(rows.shape, {1}), norm == "L1" ? 1 : 2)
      .with_shape(op.input(0).shape);
}

/// No real number is NaN.
Tensor imputer(Operation& op) {
  const Tensor& values = op.input(0);
  if (!values.is_float()) throw InputError("its input holds integers");
  const onnx::AttributeProto* replaced = find_attribute(op.node, "replaced_value_float");
  if (replaced != nullptr && std::isnan(replaced->f())) return values;
  op.round_nothing();
  const Tensor fills = op.reals("imputed_value_floats");
  broadcast_to(fills.shape, values.shape);
  // At the one value that is replaced, the fill is a constant away from it.
  const Tensor missing = op.real("replaced_value_float", 0);
  const Tensor found = is_false(op.tracer, is_unequal(op.tracer, values, missing));
  return op.tracer.add(values, op.tracer.multiply(found, op.tracer.subtract(fills, missing)));
}

Tensor binarizer(Operation& op) {
  op.round_nothing();
  return is_above(op.tracer, op.input(0), op.real("threshold", 0)).with_type(op.input(0).type);
}

Tensor one_hot_encoder(Operation& op) {
  op.round_nothing();
  Tracer& tracer = op.tracer;
  const std::optional<Integers> categories = op.list("cats_int64s");
  if (!categories) throw InputError("its categories are not numbers");
  Tensor values = op.input(0).is_float() ? truncated(tracer, op.input(0)) : op.input(0).as_float();
  values.shape.push_back(1);
  const Tensor offsets = tracer.subtract(values, integer_tensor(*categories).as_float());
  Tensor hot = tracer.relu(is_false(tracer, tracer.magnitude(offsets))).with_type(float_type);
  if (op.integer("zeros", 1) != 0) return hot;
  const Reduction rows = reduction_over(hot.shape, {hot.shape.size() - 1});
  return guarded(tracer, hot,
                 tracer.shift(tracer.sums(hot, rows.groups, rows.shape), fraction(-1, 2)));
}

Tensor feature_extractor(Operation& op) {
  Tensor list = op.input(0);
  const std::size_t count = op.input(1).size();
  if (list.shape.empty()) throw InputError("its input has no axis");
  if (list.shape.size() == 1) list.shape.insert(list.shape.begin(), 1);
  if (op.varies(1)) {
    if (!list.constant || list.size() != list.shape.back())
      throw InputError("its indices are not constants");
    op.round_nothing();
    const Tensor indices = op.input(1).as_float().with_shape({1, count});
    const Tensor above = op.tracer.shift(indices, fraction(1, 2));
    const Tensor below = op.tracer.shift(op.tracer.negate(above), list.size());
    return guarded(op.tracer, looked_up(op.tracer, list, indices),
                   op.tracer.extreme(Extreme::least, {above, below}));
  }
  const Integers indices = op.integers(1);
  for (const std::int64_t index : indices) {
    if (index < 0 || index >= static_cast<std::int64_t>(list.shape.back()))
      throw InputError(fmt::format("there is no index {} among {}", index, list.shape.back()));
  }
  return op.tracer.select({&list}, along_axis(list.shape, list.shape.size() - 1, indices));
}

Tensor linear_scores(Operation& op, std::size_t targets) {
  const Tensor rows = feature_rows(op);
  const Tensor weights = op.reals("coefficients").with_shape({targets, rows.shape[1]});
  const Tensor scores = op.tracer.matrix_product(rows, weights, true);
  return op.has("intercepts") ? op.tracer.add(scores, op.reals("intercepts").with_shape({targets}))
                              : scores;
}

Tensor post_transformed(Operation& op, const Tensor& scores) {
  const std::string kind = op.text("post_transform", "NONE");
  if (kind == "NONE" || &op.node == op.context.left_off) return scores;
  if ((kind != "SOFTMAX" && kind != "LOGISTIC") || scores.shape[1] < 2)
    throw InputError(
        "its post_transform is read only as SOFTMAX or LOGISTIC, of two or more scores");
  op.approximate();
  return kind == "SOFTMAX" ? softmax(op.tracer, scores, reduction_over(scores.shape, {1}))
                           : op.tracer.curve(Curve::Function::sigmoid, scores);
}

std::size_t class_count(const Operation& op) {
  const onnx::AttributeProto* names = find_attribute(op.node, "classlabels_strings");
  const std::size_t classes = op.list("classlabels_ints").value_or(Integers()).size() +
                              (names != nullptr ? names->strings_size() : 0);
  if (op.node.output_size() != 2 || classes < 2)
    throw InputError("it needs two outputs, and classes");
  return classes;
}

/// Of the largest score in each row.
Tensor label_of(Operation& op, const Tensor& scores) {
  const Integers labels = op.list("classlabels_ints").value_or(Integers());
  if (labels.size() != scores.shape[1]) throw InputError("its labels are not numbers");
  op.round_nothing();
  const Tensor places =
      place_of_largest(op.tracer, scores, reduction_over(scores.shape, {1}), false);
  return looked_up(op.tracer, integer_tensor(labels), places).with_shape({scores.shape[0]});
}

Tensor linear_classifier(Operation& op) {
  const Tensor scores = linear_scores(op, class_count(op));
  if (op.is_read(0)) op.outputs[0] = label_of(op, scores);
  return op.outputs[1] = op.is_read(1) ? post_transformed(op, scores) : scores;
}

/// For each pair of classes in order, a value that is above 0 where the first gets their vote.
Tensor pairwise_leads(Operation& op, std::size_t classes) {
  const Integers counts = op.list("vectors_per_class").value_or(Integers());
  if (op.text("kernel_type", "LINEAR") != "LINEAR") throw InputError("its kernel is not linear");
  if (counts.size() != classes || std::ranges::min(counts) < 1 || op.has("prob_a"))
    throw InputError("it needs support vectors for each class, and no probabilities");
  Shape starts = {0};
  for (const std::int64_t count : counts)
    starts.push_back(starts.back() + element_count({static_cast<std::size_t>(count)}));
  const std::size_t vectors = starts.back();
  const Tensor rows = feature_rows(op);
  const Tensor products = op.tracer.matrix_product(
      rows, op.reals("support_vectors").with_shape({vectors, rows.shape[1]}), true);
  const Tensor duals = op.reals("coefficients").with_shape({classes - 1, vectors});
  Selection weights{{classes * (classes - 1) / 2, vectors}, {}};
  element_count(weights.shape);
  for (std::size_t i = 0; i < classes; ++i) {
    for (std::size_t j = i + 1; j < classes; ++j) {
      for (std::size_t k = 0; k < vectors; ++k) {
        const auto is_of = [&](std::size_t own) { return starts[own] <= k && k < starts[own + 1]; };
        weights.sources.push_back(is_of(i)   ? (j - 1) * vectors + k
                                  : is_of(j) ? i * vectors + k
                                             : duals.size());
      }
    }
  }
  const Tensor zero = scalar_tensor(0, float_type);
  const Tensor sums =
      op.tracer.matrix_product(products, op.tracer.select({&duals, &zero}, weights), true);
  return op.tracer.add(sums, op.reals("rho").with_shape({weights.shape[0]}));
}

/// Each class's votes, less a fraction that gives a tie to the first.
Tensor votes(Tracer& tracer, const Tensor& leads, std::size_t classes) {
  Integers signs;
  for (std::size_t i = 0; i < classes; ++i) {
    for (std::size_t j = i + 1; j < classes; ++j) {
      for (std::size_t k = 0; k < classes; ++k) signs.push_back(k == i ? 1 : k == j ? -1 : 0);
    }
  }
  const Tensor wins = tracer.staircase(Staircase::Function::step, leads);
  const Tensor others = mapped({{classes}}, float_type, [&](std::size_t k) {
    return Number{k - fraction(k, std::bit_ceil(classes))};
  });
  return tracer.add(tracer.matrix_product(wins, integer_tensor(signs).as_float().with_shape(
                                                    {leads.shape[1], classes})),
                    others);
}

Tensor support_vector_classifier(Operation& op) {
  const std::size_t classes = class_count(op);
  element_count({classes, classes, classes});
  const bool gives_votes = &op.node == op.context.left_off;
  if (op.is_read(1) && !gives_votes) throw InputError("only its label is read, and not its scores");
  const Tensor leads = pairwise_leads(op, classes);
  op.round_nothing();
  if (gives_votes && classes == 2) {
    const Tensor zero = mapped(leads, float_type, [](std::size_t) { return Number{0}; });
    return op.outputs[1] =
               op.tracer.select({&leads, &zero}, concatenation({leads.shape, zero.shape}, 1));
  }
  const Tensor counts = votes(op.tracer, leads, classes);
  if (gives_votes) return op.outputs[1] = counts;
  return label_of(op, counts);
}

}  // namespace

Operators classical_operators() {
  return {{"ml.ArrayFeatureExtractor", feature_extractor},
          {"ml.Binarizer", binarizer},
          {"ml.Imputer", imputer},
          {"ml.LinearClassifier", linear_classifier},
          {"ml.LinearRegressor",
           [](Operation& op) {
             return post_transformed(op, linear_scores(op, op.integer("targets", 1)));
           }},
          {"ml.Normalizer", normalizer},
          {"ml.OneHotEncoder", one_hot_encoder},
          {"ml.SVMClassifier", support_vector_classifier},
          {"ml.Scaler", scaler}};
}

}  // namespace hullproof::tracing
