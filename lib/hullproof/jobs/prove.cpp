#include "hullproof/jobs/prove.hpp"

#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/constructions/one_layer.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {

ProveResult run_job(const ProveJob& job, const Control& control) {
  if (job.one_layer && job.options.theorem)
    throw InputError("one layer excludes a choice of theorem");
  Steps steps(control);
  auto [counts, points, classes] = steps.choose(steps.points(job.data), job.classes);
  const Budget budget = steps.search(seconds_to_finish_parts(points, true) +
                                     (job.orthogonal ? seconds_to_finish_orthogonal(points) : 0));
  Proof proof = job.one_layer ? prove_with_one_layer(points, job.options.effort, budget)
                              : prove(points, job.options, budget);
  std::optional<OrthogonalCascade> cascade;
  if (job.orthogonal) cascade = orthogonalize(proof, points, budget);
  Certificate certificate =
      cascade ? certify(points, *cascade, proof.structure) : certify(points, proof);
  std::optional<Exported> onnx;
  if (proof.network) {
    onnx = exported(cascade ? cascade->network : *proof.network, proof.images ? nullptr : &points,
                    job.onnx, certificate);
  }
  Certified certified = steps.certified(
      std::move(certificate), {completion("prove", proof.verdict != Proof::Verdict::undecided)});
  return {std::move(certified), counts,         std::move(points), std::move(proof),
          std::move(cascade),   std::move(onnx)};
}

}  // namespace hullproof
