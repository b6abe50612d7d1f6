#include "hullproof/jobs/distances.hpp"

#include <fmt/format.h>

#include "hullproof/audit/sure_findings.hpp"
#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/distance/graph_distances.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

std::size_t layers_to_apply(const StoredGraph& stored, std::optional<std::size_t> asked) {
  const std::vector<NamedLayer>& named = stored.layers;
  const std::size_t layers =
      stored.chain
          ? stored.chain->layers.size()
          : named.size() + (named.empty() || named.back().node != stored.graph.last() ? 1 : 0);
  if (asked && (*asked == 0 || *asked > layers)) {
    throw InputError(fmt::format("{} is at most {}, the number of layers, and at least 1",
                                 option("depth"), layers));
  }
  const bool ends_linear = stored.chain
                               ? stored.chain->layers.back().activation == Activation::linear
                               : layers > named.size();
  return asked.value_or(layers > 1 && ends_linear ? layers - 1 : layers);
}

std::size_t node_after(const StoredGraph& stored, std::size_t layers) {
  return layers > stored.layers.size() ? stored.graph.last() : stored.layers[layers - 1].node;
}

}  // namespace

DistancesResult run_job(const DistancesJob& job, const Control& control) {
  Steps steps(control);
  SharedNetwork stored = steps.network(job.network);
  Inputs inputs = steps.inputs(job.data, *stored);
  const Points& points = inputs.points;
  stored = steps.at(stored, points);
  if (job.margin && !inputs.labelled)
    throw InputError(flag("margin") + " needs points with labels");
  if (job.margin) points.require_two_classes();
  const std::size_t layers = layers_to_apply(*stored, job.depth);
  // A certificate counts a chain's layers, and names a graph's node.
  const std::size_t depth = stored->chain ? layers : node_after(*stored, layers);
  const std::size_t products =
      stored->chain ? weights_up_to(*stored->chain, depth) : products_up_to(stored->graph, depth);
  const Budget budget = steps.search(seconds_to_evaluate(points, job.margin ? products : 0));
  Distances distances = stored->chain
                            ? measure_distances(*stored->chain, depth, points, job.margin, budget)
                            : measure_distances(stored->graph, depth, points, job.margin, budget);
  if (!distances.distortion) {
    budget.poll();
    throw InputError(job.data.name() + ": distances need two different points");
  }
  keep_sure(stored->graph, node_after(*stored, layers), points, distances.margins, budget);
  Certificate certificate = certificate_about(*stored, points);
  add_distances(certificate, points, distances);
  steps.note_drift(certificate, stored->graph, largest_magnitude(points.coordinates()));
  const bool complete = job.margin != distances.margins.empty() && all_decided(distances.margins);
  return {steps.certified(std::move(certificate), {completion("distances", complete)}),
          std::move(inputs), layers, std::move(distances)};
}

}  // namespace hullproof
