#include "hullproof/jobs/prove.hpp"

#include <fmt/format.h>

#include "hullproof/cascade/cascade.hpp"
#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/constructions/one_layer.hpp"
#include "hullproof/jobs/hull_proofs.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// A network with hidden layers and no theorem is made of ramps, and not from fences.
bool is_of_ramps(const Proof& proof) {
  return !proof.theorem && proof.network.value().layers.size() > 1;
}

std::optional<OrthogonalCascade> orthogonal_on_hulls(Proof& proof, const Points& points,
                                                     const Budget& budget) {
  if (!proof.network) return std::nullopt;
  if (is_of_ramps(proof)) return orthogonalize(proof, points, budget);
  const Decomposition& decomposition = proof.structure.decomposition.value();
  // A bare read-out would get x as max(0, x) − max(0, −x), and a proof a split for each coordinate.
  if (!proof.theorem) proof.network = one_layer_cascade(decomposition);
  return orthogonalize(proof, points, budget, decomposition.parts);
}

Expectation hull_expectation(const HullCount& count) {
  return {
      "hulls", count.proved == count.parts ? Outcome::met : Outcome::undecided,
      fmt::format("the network is proved right on {} of the {} hulls", count.proved, count.parts)};
}

}  // namespace

ProveResult run_job(const ProveJob& job, const Control& control) {
  if (job.one_layer && job.options.theorem)
    throw InputError("one layer excludes a choice of theorem");
  if (job.hulls && job.options.theorem == 3)
    throw InputError("--hulls needs a read-out, and Theorem 3 has none");
  Steps steps(control);
  auto [counts, points, classes] = steps.choose(steps.points(job.data), job.classes);
  // The hulls take about as long to check as the points do.
  const Budget budget = steps.search(seconds_to_finish_parts(points, true) * (job.hulls ? 2 : 1) +
                                     (job.orthogonal ? seconds_to_finish_orthogonal(points) : 0));
  Proof proof = job.one_layer ? prove_with_one_layer(points, job.options.effort, budget)
                              : prove(points, job.options, budget);
  std::vector<Part> parts;
  if (job.hulls && proof.network) {
    parts = is_of_ramps(proof) ? parts_between_ramps(*proof.network, points)
                               : proof.structure.decomposition.value().parts;
  }
  std::optional<OrthogonalCascade> cascade;
  if (job.orthogonal) {
    cascade = job.hulls ? orthogonal_on_hulls(proof, points, budget)
                        : orthogonalize(proof, points, budget);
  }
  const Network* network = cascade ? &cascade->network : proof.network ? &*proof.network : nullptr;
  std::optional<HullProofs> hulls;
  if (job.hulls && network != nullptr) hulls.emplace(*network, points, std::move(parts));
  while (true) {
    Certificate certificate =
        cascade ? certify(points, *cascade, proof.structure) : certify(points, proof);
    std::optional<Exported> onnx;
    if (network != nullptr)
      onnx = exported(*network, proof.images ? nullptr : &points, job.onnx, certificate);
    std::vector expectations = {completion("prove", proof.verdict != Proof::Verdict::undecided)};
    std::optional<HullCount> count;
    if (hulls) {
      // The search for fewer parts may have used all of its own time.
      count = {hulls->parts(), hulls->add_to(certificate, control.budget)};
      expectations.push_back(hull_expectation(*count));
    }
    try {
      Certified certified = Steps(steps).certified(std::move(certificate), std::move(expectations));
      return {std::move(certified), counts, std::move(points), std::move(proof), std::move(cascade),
              std::move(onnx),      count};
    } catch (const Rejected&) {
      if (!hulls || !hulls->distrust()) throw;
    }
  }
}

}  // namespace hullproof
