#include "hullproof/jobs/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/distance/graph_distances.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/jobs/eval.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

std::string first_offender(const Audit& audit, bool orthogonality) {
  for (std::size_t k = 0; k < audit.hidden_layers; ++k) {
    const LayerAudit& layer = audit.layers[k];
    if (orthogonality && !layer.orthogonal()) {
      return fmt::format("layer {} is not {}", k + 1,
                         layer.penalty == 0 ? "bidirectional" : "orthogonal");
    }
    if (!orthogonality && layer.collision) return fmt::format("layer {} has a collision", k + 1);
  }
  return "a layer has neither a positive lower bound nor a known collision";
}

const char* layer_property(bool orthogonality) {
  return orthogonality ? "every hidden layer orthogonal" : "every hidden layer injective";
}

Expectation of_layers(const Audit& audit, bool orthogonality) {
  return {layer_property(orthogonality),
          outcome_of(orthogonality ? audit.orthogonal() : audit.injective()),
          first_offender(audit, orthogonality)};
}

/// Orthogonal layers are injective, so a collision refutes both. Nothing proves either.
Expectation of_layers(const GraphAudit& audit, bool orthogonality) {
  if (audit.collision)
    return {layer_property(orthogonality), outcome_of(false), "the hidden layers have a collision"};
  return {layer_property(orthogonality), Outcome::undecided,
          "no collision was found, and a proof needs a chain of dense layers"};
}

std::string within_tolerance(const Rational& tolerance) {
  return fmt::format("{} up to a penalty of {}", layer_property(true),
                     bound_text(Towards::above, tolerance));
}

Expectation nearly_orthogonal(const Audit& audit, const Rational& tolerance) {
  for (std::size_t k = 0; k < audit.hidden_layers; ++k) {
    const LayerAudit& layer = audit.layers[k];
    if (layer.two_sided && layer.penalty <= tolerance) continue;
    return {within_tolerance(tolerance), Outcome::failed,
            layer.penalty <= tolerance
                ? fmt::format("layer {} is not bidirectional", k + 1)
                : fmt::format("layer {} has the penalty {}", k + 1, describe(layer.penalty))};
  }
  return {within_tolerance(tolerance), Outcome::met, ""};
}

/// A bidirectional layer with a penalty below 1 is injective.
Expectation nearly_orthogonal(const GraphAudit& audit, const Rational& tolerance) {
  Expectation exact = of_layers(audit, true);
  if (tolerance >= 1) exact = {"", Outcome::undecided, "that needs a chain of dense layers"};
  exact.name = within_tolerance(tolerance);
  return exact;
}

SquaredLipschitz lipschitz_of(const Audit& audit) {
  return {audit.lipschitz_squared_lower(), audit.lipschitz_squared_upper()};
}

SquaredLipschitz lipschitz_of(const GraphAudit& audit) {
  const Rational& upper = audit.nodes.back().stretch;
  return {audit.steepest ? audit.steepest->ratio : 0, upper * upper};
}

std::vector<Expectation> expectations_of(const AuditJob& job, const auto& audit) {
  std::vector<Expectation> all;
  if (job.max_lipschitz) {
    const SquaredLipschitz bounds = lipschitz_of(audit);
    const Rational limit = *job.max_lipschitz * *job.max_lipschitz;
    std::optional<bool> holds;
    if (bounds.lower > limit) holds = false;
    if (bounds.upper && *bounds.upper <= limit) holds = true;
    all.push_back({"Lipschitz constant at most " + decimal_or_fraction(*job.max_lipschitz),
                   outcome_of(holds), "it is " + lipschitz_words(bounds)});
  }
  if (job.expect_orthogonal)
    all.push_back(job.tolerance > 0 ? nearly_orthogonal(audit, job.tolerance)
                                    : of_layers(audit, true));
  if (job.expect_injective) all.push_back(of_layers(audit, false));
  return all;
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

void audit_points(const StoredGraph& stored, const SquaredLipschitz& lipschitz,
                  const Budget& budget, PointAudit& found, Certificate& certificate) {
  const Points& points = found.inputs.points;
  const Graph& graph = stored.graph;
  certificate.set_points(points);
  try {
    const Coordinates outputs =
        evaluate(graph, points.coordinates(), graph.last(), budget.with_grace());
    found.correct = count_correct(stored, found.inputs, outputs);
    if (lipschitz.upper && outputs.dimensions() > 1)
      add_radii(certificate, found.radii.emplace(certified_radii(outputs, *lipschitz.upper)));
  } catch (const OutOfTime&) {
    found.stopped = true;
  }
  if (stored.chain) {
    found.depths = separate_by_depth(*stored.chain, points, budget);
    return add_depth_findings(certificate, points, found.depths);
  }
  std::vector<std::size_t> nodes(found.layers.size());
  std::ranges::transform(found.layers, nodes.begin(), &NamedLayer::node);
  found.depths = separate_by_depth(graph, nodes, points, budget);
  for (std::size_t depth = 0; depth < found.depths.size(); ++depth)
    add_findings(certificate, points, found.depths[depth], nodes[depth]);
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
  const SharedNetwork stored = steps.network(job.network);
  const Graph& graph = stored->graph;
  std::optional<PointAudit> on_points;
  double seconds = 0;
  if (job.data) {
    const Points& points =
        on_points.emplace(PointAudit{steps.inputs(*job.data, *stored)}).inputs.points;
    if (!stored->chain) on_points->layers = layers_to_separate(*stored, points);
    // Two evaluations in wide integers, and the checker's.
    seconds =
        seconds_to_finish(points, 10.0 * products_up_to(graph, graph.last()) / points.dimensions());
  }
  const auto finish = [&](const auto& network, auto audit, const Budget& budget) -> AuditResult {
    Certificate certificate = certify(network, audit);
    const SquaredLipschitz lipschitz = lipschitz_of(audit);
    if (on_points) audit_points(*stored, lipschitz, budget, *on_points, certificate);
    std::vector<Expectation> expectations = expectations_of(job, audit);
    if (expectations.empty()) {
      const bool points_done = !on_points || (!on_points->stopped &&
                                              std::ranges::all_of(on_points->depths, all_decided));
      expectations.push_back(completion("audit", lipschitz.upper && points_done));
    }
    return {steps.certified(std::move(certificate), std::move(expectations)), stored,
            std::move(audit), lipschitz, std::move(on_points)};
  };
  if (const std::optional<Network>& chain = stored->chain) {
    const Budget budget = steps.search(seconds);
    return finish(*chain, audit_network(*chain, stored->input_box, budget), budget);
  }
  // The checker repeats the work on the norms, so half of the time is kept for it.
  const Budget budget = steps.search(HUGE_VAL);
  const std::size_t hidden = stored->layers.empty() ? graph.last() : stored->layers.back().node;
  return finish(graph, audit_graph(graph, hidden, on_points ? budget.share(0.5) : budget), budget);
}

}  // namespace hullproof
