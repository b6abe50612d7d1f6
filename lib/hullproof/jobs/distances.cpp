#include "hullproof/jobs/distances.hpp"

#include <fmt/format.h>

#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

std::size_t layers_to_apply(const Network& network, std::optional<std::size_t> depth) {
  const std::size_t layers = network.layers.size();
  if (depth && (*depth == 0 || *depth > layers)) {
    throw InputError(
        fmt::format("--depth is at most {}, the number of layers, and at least 1", layers));
  }
  const bool has_read_out = layers > 1 && network.layers.back().activation == Activation::linear;
  return depth.value_or(has_read_out ? layers - 1 : layers);
}

}  // namespace

DistancesResult run_job(const DistancesJob& job, const Control& control) {
  Steps steps(control);
  const SharedNetwork stored = steps.chain(job.network);
  const Network& network = stored->network();
  Inputs inputs = steps.inputs(job.data, *stored);
  const Points& points = inputs.points;
  if (job.margin && !inputs.labelled) throw InputError("--margin needs points with labels");
  if (job.margin) points.require_two_classes();
  const std::size_t depth = layers_to_apply(network, job.depth);
  const Budget budget = steps.search(seconds_to_finish(
      points, job.margin ? 5.0 * weights_up_to(network, depth) / points.dimensions() : 0));
  Distances distances = measure_distances(network, depth, points, job.margin, budget);
  if (!distances.distortion) {
    budget.poll();
    throw InputError(job.data.name() + ": distances need two different points");
  }
  Certificate certificate(points);
  certificate.set_network(network);
  add_distances(certificate, points, distances);
  const bool complete = job.margin != distances.margins.empty() && all_decided(distances.margins);
  return {steps.certified(std::move(certificate), {completion("distances", complete)}),
          std::move(inputs), std::move(distances)};
}

}  // namespace hullproof
