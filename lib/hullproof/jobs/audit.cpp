#include "hullproof/jobs/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/distances/audit/file_stretch.hpp"
#include "hullproof/distances/points/graph_distances.hpp"
#include "hullproof/distances/points/sure_findings.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/jobs/audit_expectations.hpp"
#include "hullproof/jobs/eval.hpp"
#include "hullproof/jobs/file_layers.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/model/enclosing.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// For a pair that collides under the listed weights, and without any clipping.
bool collides_in_file(const StoredGraph& stored, InputPair pair) try {
  if (!stored.input_box && !stored.graph().has_doubts()) return true;
  if (stored.input_box) {
    const Coordinates clipped =
        stored.input_box->clip(Coordinates(std::vector<Vector>{pair.first, pair.second}));
    pair = {clipped.point(0), clipped.point(1)};
  }
  // The file's own steps keep an irrational factor apart from the weights that it scales.
  const std::vector<NonlinearStep>& steps = stored.stepped().steps;
  return surely_collide(stored.graph(), steps.empty() ? stored.graph().last() : steps.back().output,
                        pair);
} catch (const OutsideDomain&) {
  // The inputs of a collision can be too large for the doubts.
  return false;
}

/// Fills in what is true of the file. It returns the upper bound for the scores.
std::optional<Rational> carry_to_file(AuditResult& result) {
  const StoredGraph& stored = *result.network;
  const Graph& graph = stored.folded().graph;
  const Audit& audit = result.audit;
  const Rational ending = result.of_scores ? 1 : squared_stretch_of_ending(stored);
  std::optional<Rational> of_scores;
  if (const std::optional<Rational> product = audit.squared_product()) {
    of_scores =
        with_doubts(graph, graph.last(), {0, audit.lipschitz_squared_upper().value()}).upper;
    result.lipschitz.upper = ending * *of_scores;
    result.squared_product = ending * with_doubts(graph, graph.last(), {0, *product}).upper;
  }
  if (audit.steepest) {
    result.steepest = steep_pair_of_file(stored, result.of_scores, *audit.steepest);
    result.lipschitz.lower = result.steepest->ratio;
  }
  if (std::optional<DistanceBounds> hidden = audit.hidden_distance()) {
    if (stored.input_box) hidden->lower = 0;
    result.hidden_distance = with_doubts(graph, audit.hidden, *hidden);
  }
  if (audit.collision && collides_in_file(stored, *audit.collision))
    result.collision = audit.collision;
  return of_scores;
}

/// Throws InputError if the images in one of them would be too many.
std::vector<NamedLayer> layers_to_separate(const StoredGraph& stored, const Points& points) {
  const LayeredGraph& network = stored.folded();
  std::vector<NamedLayer> layers = network.stages(false);
  for (NamedLayer& layer : layers) {
    if (ends_early(stored, layer.name)) layer.name = "within " + layer.name;
    if (points.classes() > 1) require_few_images(points.size(), network.graph[layer.node].width);
  }
  layers.insert(layers.begin(), {"input", 0});
  return layers;
}

void audit_points(const Graph& graph, const std::optional<Rational>& squared_lipschitz,
                  const Budget& budget, PointAudit& found, Certificate& certificate) {
  const Points& points = found.inputs.points;
  certificate.set_points(points);
  try {
    const Coordinates outputs =
        evaluate(graph, points.coordinates(), graph.last(), budget.with_grace());
    if (found.matching) found.correct = count_correct(points, *found.matching, outputs);
    if (squared_lipschitz && outputs.dimensions() > 1) {
      found.radii =
          certified_radii(outputs, *squared_lipschitz, Drift(graph).at(points.coordinates()));
      for (std::size_t row = 0; found.matching && row < points.size(); ++row) {
        const std::size_t own = found.matching->outputs[points.labels()[row]];
        if (!is_one_largest(outputs.numerators(row), own)) (*found.radii)[row] = 0;
      }
      add_radii(certificate, *found.radii);
    }
  } catch (const OutOfTime&) {
    found.stopped = true;
  }
  std::vector<std::size_t> nodes(found.layers.size());
  std::ranges::transform(found.layers, nodes.begin(), &NamedLayer::node);
  found.depths = separate_by_depth(graph, nodes, points, budget);
  for (std::size_t depth = 0; depth < found.depths.size(); ++depth) {
    keep_sure(graph, nodes[depth], points, found.depths[depth], budget);
    add_findings(certificate, points, found.depths[depth], certificate.depth_of(nodes[depth]));
  }
}

}  // namespace

std::string lipschitz_words(const SquaredLipschitz& bounds) {
  const Rational lower = root_towards(Towards::below, bounds.lower, 10);
  return bounds.upper ? range_words(lower, root_towards(Towards::above, *bounds.upper, 10))
                      : "at least " + bound_words(Towards::below, lower);
}

AuditResult run_job(const AuditJob& job, const Control& control) {
  if (job.max_lipschitz && *job.max_lipschitz < 0) {
    throw InputError(option("max-lipschitz") + ": the constant cannot be negative");
  }
  if (job.tolerance < 0) throw InputError(option("tolerance") + ": it cannot be negative");
  Steps steps(control);
  SharedNetwork stored = steps.network(job.network);
  const bool gives_label = stored->gives == FileOutput::label;
  if (gives_label && job.max_lipschitz && !job.scores) {
    throw InputError("the network's output is a label, which has no Lipschitz constant; " +
                     flag("scores") + " asks about the scores before it");
  }
  // Clipping stretches no distance, so only these questions need it written out.
  if (job.expect_injective || job.expect_orthogonal) stored = steps.within(stored, std::nullopt);
  std::optional<PointAudit> on_points;
  double seconds = 0;
  if (job.data) {
    const Inputs& inputs = on_points.emplace(PointAudit{steps.inputs(*job.data, *stored)}).inputs;
    const Points& points = inputs.points;
    stored = steps.at(stored, points);
    on_points->matching =
        steps.match_if_possible(*stored, job.output_classes, inputs, job.data->name());
    on_points->layers = layers_to_separate(*stored, points);
    const Graph& graph = stored->folded().graph;
    // Two evaluations in wide integers, and the checker's.
    seconds = seconds_to_finish(points, 10.0 * graph.products(graph.last()) / points.dimensions());
  }
  const Graph& graph = stored->folded().graph;
  Budget budget = steps.search(seconds);
  AuditResult result{
      {}, stored, audit_graph(stored->folded(), stored->input_box, budget, on_points ? 0.5 : 1)};
  Certificate certificate = certify(graph, result.audit);
  result.of_scores = gives_label || (job.scores && stored->gives != FileOutput::scores);
  const std::optional<Rational> of_scores = carry_to_file(result);
  if (on_points) audit_points(graph, of_scores, budget, *on_points, certificate);
  steps.note_drift(certificate, graph,
                   on_points ? largest_magnitude(on_points->inputs.points.coordinates()) : 1);
  const std::optional<std::size_t> unbounded =
      result.audit.nodes.empty() ? std::nullopt : result.audit.nodes.back().unbounded_at;
  if (unbounded) {
    steps.notices.push_back(fmt::format(
        "no factor bounds the stretch of the {} of {} on all inputs, so the Lipschitz constant "
        "gets no upper bound",
        graph[*unbounded].as<Nonlinear>()->noun(), node_phrase(graph, *unbounded)));
  }
  std::vector<Expectation> expectations = expectations_of(job, result);
  if (expectations.empty()) {
    const bool points_done =
        !on_points || (!on_points->stopped && std::ranges::all_of(on_points->depths, all_decided));
    expectations.push_back(completion_of_pairs("audit", (of_scores || unbounded) && points_done,
                                               graph.is_enclosed(), budget));
  }
  result.on_points = std::move(on_points);
  static_cast<Certified&>(result) =
      steps.certified(std::move(certificate), std::move(expectations));
  return result;
}

}  // namespace hullproof
