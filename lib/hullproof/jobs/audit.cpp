#include "hullproof/jobs/audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/distance/distances.hpp"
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

std::vector<Expectation> expectations_of(const AuditJob& job, const Audit& audit) {
  std::vector<Expectation> all;
  if (job.max_lipschitz) {
    all.push_back({"Lipschitz constant at most " + decimal_or_fraction(*job.max_lipschitz),
                   outcome_of(audit.is_lipschitz(*job.max_lipschitz)),
                   "it is " + lipschitz_words(audit)});
  }
  if (job.expect_orthogonal) {
    all.push_back({"every hidden layer orthogonal", outcome_of(audit.orthogonal()),
                   first_offender(audit, true)});
  }
  if (job.expect_injective) {
    all.push_back({"every hidden layer injective", outcome_of(audit.injective()),
                   first_offender(audit, false)});
  }
  return all;
}

void audit_points(const StoredGraph& stored, const Audit& audit, const Budget& budget,
                  PointAudit& found, Certificate& certificate) {
  const Points& points = found.inputs.points;
  certificate.set_points(points);
  try {
    const Graph& graph = stored.graph;
    const Coordinates outputs =
        evaluate(graph, points.coordinates(), graph.last(), budget.with_grace());
    found.correct = count_correct(stored, found.inputs, outputs);
    if (const auto squared = audit.lipschitz_squared_upper(); squared && outputs.dimensions() > 1) {
      add_radii(certificate, found.radii.emplace(certified_radii(outputs, *squared)));
    }
  } catch (const OutOfTime&) {
    found.stopped = true;
  }
  found.depths = separate_by_depth(stored.network(), points, budget);
  add_depth_findings(certificate, points, found.depths);
}

}  // namespace

std::string lipschitz_words(const Audit& audit) {
  const Rational lower = root_towards(Towards::below, audit.lipschitz_squared_lower(), 10);
  const std::optional<Rational> upper = audit.lipschitz_squared_upper();
  return upper ? range_words(lower, root_towards(Towards::above, *upper, 10))
               : "at least " + bound_words(Towards::below, lower);
}

AuditResult run_job(const AuditJob& job, const Control& control) {
  if (job.max_lipschitz && *job.max_lipschitz < 0) {
    throw InputError("--max-lipschitz: the constant cannot be negative");
  }
  Steps steps(control);
  const SharedNetwork stored = steps.chain(job.network);
  const Network& network = stored->network();
  std::optional<PointAudit> on_points;
  double seconds = 0;
  if (job.data) {
    const Points& points =
        on_points.emplace(PointAudit{steps.inputs(*job.data, *stored)}).inputs.points;
    // Two evaluations in wide integers, and the checker's.
    seconds = seconds_to_finish(
        points, 10.0 * weights_up_to(network, network.layers.size()) / points.dimensions());
  }
  const Budget budget = steps.search(seconds);
  Audit audit = audit_network(network, stored->input_box, budget);
  Certificate certificate = certify(network, audit);
  if (on_points) audit_points(*stored, audit, budget, *on_points, certificate);

  std::vector<Expectation> expectations = expectations_of(job, audit);
  if (expectations.empty()) {
    expectations.push_back(completion(
        "audit", audit.lipschitz_squared_upper() &&
                     (!on_points || (!on_points->stopped &&
                                     std::ranges::all_of(on_points->depths, all_decided)))));
  }
  return {steps.certified(std::move(certificate), std::move(expectations)), stored,
          std::move(audit), std::move(on_points)};
}

}  // namespace hullproof
