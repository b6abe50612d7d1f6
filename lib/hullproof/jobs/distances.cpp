#include "hullproof/jobs/distances.hpp"

#include <fmt/format.h>

#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/distances/points/graph_distances.hpp"
#include "hullproof/distances/points/sure_findings.hpp"
#include "hullproof/jobs/file_layers.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// By default, all but a last one without an activation.
std::size_t layers_to_apply(const LayeredGraph& stored, std::size_t layers,
                            std::optional<std::size_t> asked) {
  if (asked && (*asked == 0 || *asked > layers)) {
    throw InputError(fmt::format("{} is at most {}, the number of layers, and at least 1",
                                 option("depth"), layers));
  }
  const bool ends_linear =
      stored.layers.empty() || stored.layers.back().node != stored.graph.last();
  return asked.value_or(layers > 1 && ends_linear ? layers - 1 : layers);
}

}  // namespace

DistancesResult run_job(const DistancesJob& job, const Control& control) {
  Steps steps(control);
  SharedNetwork stored = with_file_layers(steps.network(job.network));
  Inputs inputs = steps.inputs(job.data, *stored);
  const Points& points = inputs.points;
  stored = steps.at(stored, points);
  if (job.margin && !inputs.labelled)
    throw InputError(flag("margin") + " needs points with labels");
  if (job.margin) points.require_two_classes();
  const Graph& graph = stored->folded().graph;
  const std::vector<NamedLayer> ends = stored->folded().stages(true);
  const std::size_t layers = layers_to_apply(stored->folded(), ends.size(), job.depth);
  const std::size_t node = ends[layers - 1].node;
  const Budget budget =
      steps.search(seconds_to_evaluate(points, job.margin ? graph.products(node) : 0));
  Distances distances = measure_distances(graph, node, points, job.margin, budget);
  if (!distances.distortion) {
    budget.poll();
    throw InputError(job.data.name() + ": distances need two different points");
  }
  keep_sure(graph, node, points, distances.margins, budget);
  Certificate certificate = certificate_about(*stored, points);
  distances.depth = certificate.depth_of(node);
  Distortion& extremes = *distances.distortion;
  const Coordinates& rows = points.coordinates();
  const bool is_exact =
      !graph.is_enclosed(node) || Drift(graph, node).at(rows.select(extremes.rows)) == 0;
  if (is_exact) {
    add_distances(certificate, points, distances);
  } else {
    shorten_ratios(extremes);
    PairRatio& largest = extremes.largest;
    largest.ratio = sure_ratio(graph, node, rows.point(largest.first), rows.point(largest.second));
    add_least_ratio(certificate, points, largest, distances.depth);
    add_findings(certificate, points, distances.margins, distances.depth);
    steps.notices.emplace_back(
        "after a curve, values are known only within bounds: the certificate has a lower bound on "
        "the ratio of one pair, and nothing on the other pairs");
  }
  steps.note_drift(certificate, graph, largest_magnitude(points.coordinates()));
  const bool complete = job.margin != distances.margins.empty() && all_decided(distances.margins);
  Certified certified = steps.certified(
      std::move(certificate), {completion_of_pairs("distances", complete, !is_exact, budget)});
  return {std::move(certified), std::move(inputs), layers, std::move(distances), is_exact};
}

}  // namespace hullproof
