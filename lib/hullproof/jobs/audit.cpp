#include "hullproof/jobs/audit.hpp"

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
#include "hullproof/jobs/steps.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// What either kind of audit has proved of the listed weights, in squares.
struct Listed {
  std::optional<Rational> upper;
  std::optional<Rational> product;
  std::optional<DistanceBounds> hidden;
  std::optional<InputPair> steepest;
  std::optional<InputPair> collision;
};

Listed listed_in(const Audit& audit) {
  const std::optional<DistanceBounds> whole = audit.distance(audit.layers.size());
  return {audit.lipschitz_squared_upper(), whole ? std::optional(whole->upper) : std::nullopt,
          audit.distance(audit.hidden_layers), audit.steepest, audit.collision};
}

Listed listed_in(const GraphAudit& audit) {
  const Rational& whole = audit.nodes.back().stretch;
  const Rational& hidden = audit.nodes[audit.hidden].stretch;
  return {whole * whole, whole * whole, DistanceBounds{0, hidden * hidden}, audit.steepest,
          audit.collision};
}

std::size_t last_hidden_node(const StoredGraph& stored) {
  return stored.layers.empty() ? stored.graph.last() : stored.layers.back().node;
}

/// For a pair that collides under the listed weights, and without any clipping.
bool collides_in_file(const StoredGraph& stored, InputPair pair) {
  if (!stored.input_box && !stored.graph.has_doubts()) return true;
  if (stored.input_box) {
    const Coordinates clipped =
        stored.input_box->clip(Coordinates(std::vector<Vector>{pair.first, pair.second}));
    pair = {clipped.point(0), clipped.point(1)};
  }
  // The file's own steps keep an irrational factor apart from the weights that it scales.
  const std::size_t hidden =
      stored.steps.empty() ? stored.program.last() : stored.steps.back().output;
  return surely_collide(stored.program, hidden, pair);
}

/// Fills in what is true of the file. It returns the upper bound for the scores.
std::optional<Rational> carry_to_file(Listed listed, AuditResult& result) {
  const StoredGraph& stored = *result.network;
  const Graph& graph = stored.graph;
  const Rational ending = result.of_scores ? 1 : squared_stretch_of_ending(stored);
  std::optional<Rational> of_scores;
  if (listed.upper && listed.product) {
    of_scores = with_doubts(graph, graph.last(), {0, *listed.upper}).upper;
    result.lipschitz.upper = ending * *of_scores;
    result.squared_product = ending * with_doubts(graph, graph.last(), {0, *listed.product}).upper;
  }
  if (listed.steepest) {
    result.steepest = steep_pair_of_file(stored, result.of_scores, *listed.steepest);
    result.lipschitz.lower = result.steepest->ratio;
  }
  if (listed.hidden) {
    if (stored.input_box) listed.hidden->lower = 0;
    result.hidden_distance = with_doubts(graph, last_hidden_node(stored), *listed.hidden);
  }
  if (listed.collision && collides_in_file(stored, *listed.collision))
    result.collision = std::move(listed.collision);
  return of_scores;
}

/// Throws InputError if the images in one of them would be too many.
std::vector<NamedLayer> layers_to_separate(const StoredGraph& stored, const Points& points) {
  std::vector<NamedLayer> layers = rectifier_layers(stored);
  if (layers.empty() || layers.back().node != stored.graph.last())
    layers.push_back({"output", stored.graph.last()});
  for (const NamedLayer& layer : layers) {
    if (points.classes() > 1) require_few_images(points.size(), stored.graph[layer.node].width);
  }
  layers.insert(layers.begin(), {"input", 0});
  return layers;
}

void audit_points(const StoredGraph& stored, const std::optional<Rational>& squared_lipschitz,
                  const Budget& budget, PointAudit& found, Certificate& certificate) {
  const Points& points = found.inputs.points;
  const Graph& graph = stored.graph;
  certificate.set_points(points);
  try {
    const Coordinates outputs =
        evaluate(graph, points.coordinates(), graph.last(), budget.with_grace());
    if (found.matching) found.correct = count_correct(points, *found.matching, outputs);
    if (squared_lipschitz && outputs.dimensions() > 1) {
      found.radii =
          certified_radii(outputs, *squared_lipschitz, Drift(graph).at(points.coordinates()));
      add_radii(certificate, *found.radii);
    }
  } catch (const OutOfTime&) {
    found.stopped = true;
  }
  std::vector<std::size_t> nodes(found.layers.size());
  std::ranges::transform(found.layers, nodes.begin(), &NamedLayer::node);
  if (stored.chain) {
    nodes = {0};
    graph_of(*stored.chain, &nodes);
  }
  found.depths = separate_by_depth(graph, nodes, points, budget);
  for (std::size_t depth = 0; depth < found.depths.size(); ++depth) {
    keep_sure(graph, nodes[depth], points, found.depths[depth], budget);
    add_findings(certificate, points, found.depths[depth], stored.chain ? depth : nodes[depth]);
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
    throw InputError("--max-lipschitz: the constant cannot be negative");
  }
  if (job.tolerance < 0) throw InputError("--tolerance: it cannot be negative");
  Steps steps(control);
  SharedNetwork stored = steps.network(job.network);
  const bool gives_label = stored->gives == FileOutput::label;
  if (gives_label && job.max_lipschitz && !job.scores) {
    throw InputError(
        "the network's output is a label, which has no Lipschitz constant; --scores asks about the "
        "scores before it");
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
    if (!stored->chain) on_points->layers = layers_to_separate(*stored, points);
    // Two evaluations in wide integers, and the checker's.
    seconds = seconds_to_finish(
        points, 10.0 * products_up_to(stored->graph, stored->graph.last()) / points.dimensions());
  }
  const Graph& graph = stored->graph;
  const auto finish = [&](const auto& network, auto audit, const Budget& budget) {
    Certificate certificate = certify(network, audit);
    Listed listed = listed_in(audit);
    AuditResult result{{}, stored, std::move(audit)};
    result.of_scores = gives_label || (job.scores && stored->gives != FileOutput::scores);
    const std::optional<Rational> of_scores = carry_to_file(std::move(listed), result);
    if (on_points) audit_points(*stored, of_scores, budget, *on_points, certificate);
    steps.note_drift(certificate, graph,
                     on_points ? largest_magnitude(on_points->inputs.points.coordinates()) : 1);
    std::vector<Expectation> expectations = expectations_of(job, result);
    if (expectations.empty()) {
      const bool points_done = !on_points || (!on_points->stopped &&
                                              std::ranges::all_of(on_points->depths, all_decided));
      expectations.push_back(completion("audit", of_scores && points_done));
    }
    result.on_points = std::move(on_points);
    static_cast<Certified&>(result) =
        steps.certified(std::move(certificate), std::move(expectations));
    return result;
  };
  if (const std::optional<Network>& chain = stored->chain) {
    const Budget budget = steps.search(seconds);
    return finish(*chain, audit_network(*chain, stored->input_box, budget), budget);
  }
  // The checker repeats the work on the norms, so half of the time is kept for it.
  const Budget budget = steps.search(HUGE_VAL);
  return finish(
      graph, audit_graph(graph, last_hidden_node(*stored), on_points ? budget.share(0.5) : budget),
      budget);
}

}  // namespace hullproof
