// The last activation of a classifier as nodes after its scores, for questions that need its
// values.
#include <fmt/format.h>

#include "hullproof/io/networks/onnx_reader.hpp"
#include "hullproof/io/onnx/formulas.hpp"

namespace hullproof {
namespace tracing {
namespace {

Tensor class_values(Tracer& tracer, const Tensor& scores, LastActivation last) {
  tracer.start_step(name_of(last));
  tracer.set_rounding(Rounding::approximate);
  const Reduction all = reduction_over(scores.shape, {0});
  if (last == LastActivation::softmax) return tracer.as_run(softmax(tracer, scores, all));
  if (last == LastActivation::log_softmax) return tracer.as_run(log_softmax(tracer, scores, all));
  const bool is_binary = last == LastActivation::binary_sigmoid;
  Tensor shares = tracer.curve(Curve::Function::sigmoid,
                               is_binary ? tracer.select({&scores}, {{1}, {1}}) : scores);
  shares = tracer.as_run(shares);
  if (last == LastActivation::normalised_sigmoids)
    return tracer.as_run(tracer.divide(shares, tracer.sums(shares, all.groups, all.shape)));
  if (!is_binary) return shares;
  // A runtime may take the complement, or compute a second Sigmoid.
  const Tensor rest = tracer.as_run(is_false(tracer, shares));
  return tracer.select({&rest, &shares}, {{2}, {0, 1}});
}

StoredGraph continued(const StoredGraph& stored, std::optional<std::size_t> ulps) {
  const Tensor scores{{stored.outputs()}};
  Tracer tracer(scores.size(), {.for_floats = ulps.has_value(), .ulps = ulps});
  Tensor output = class_values(tracer, scores, stored.last_activation);
  if (!ulps)
    output = tracer.select({&scores, &output}, concatenation({scores.shape, scores.shape}, 0));
  const SteppedGraph tail = without_unread_nodes({tracer.program(), tracer.steps()}, output.node);
  StoredGraph whole(followed_by(stored.stepped(), tail), stored.folds(), stored);
  if (!whole.approximate_step)
    whole.approximate_step = fmt::format("the last {}", name_of(stored.last_activation));
  whole.last_activation = LastActivation::none;
  if (whole.gives == FileOutput::activated) whole.gives = FileOutput::scores;
  whole.reading.ulps = ulps;
  return whole;
}

}  // namespace
}  // namespace tracing

StoredGraph with_scores_and_activation(const StoredGraph& stored) {
  StoredGraph whole = tracing::continued(stored, std::nullopt);
  whole.notices.push_back(
      fmt::format("the certificate's network gives the scores, and then their {}",
                  name_of(stored.last_activation)));
  return whole;
}

StoredGraph with_activation(const StoredGraph& stored, std::size_t ulps) {
  return tracing::continued(stored, ulps);
}

}  // namespace hullproof
