#include "hullproof/jobs/prove.hpp"

#include <fmt/format.h>

#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/certificate/wide_claims.hpp"
#include "hullproof/jobs/cascade_search.hpp"
#include "hullproof/jobs/held_out.hpp"
#include "hullproof/jobs/hull_proofs.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/memory_shortage.hpp"

namespace hullproof {
namespace {

Expectation hull_expectation(const HullCount& count) {
  return {
      "hulls", count.proved == count.parts ? Outcome::met : Outcome::undecided,
      fmt::format("the network is proved right on {} of the {} hulls", count.proved, count.parts)};
}

/// Nothing if the budget ends first.
std::optional<TestScore> test_score(const Network& network, const Points& known,
                                    const Points& held_out, const Budget& budget) try {
  return TestScore{held_out.size(), count_held_out(network, known, held_out, budget.with_grace())};
} catch (...) {
  rethrow_unless_cut_short();
  return std::nullopt;
}

}  // namespace

ProveResult run_job(const ProveJob& job, const Control& control) {
  require_consistent(job);
  Steps steps(control);
  auto [counts, points, classes] = steps.choose(steps.points(job.data), job.classes);
  std::optional<Points> held_out;
  if (job.test) held_out = held_out_points(steps, *job.test, points);
  // The hulls take about as long to check as the points do, and so do the pairs of points.
  const int passes = job.wide ? 3 : job.hulls ? 2 : 1;
  const Budget budget = steps.search(seconds_to_finish_parts(points, true) * passes +
                                     (job.orthogonal ? seconds_to_finish_orthogonal(points) : 0));
  FoundCascade found = search_cascade(job, points, budget);
  Proof& proof = found.proof;
  std::optional<OrthogonalCascade>& cascade = found.cascade;
  const Network* network = found.network();
  std::optional<TestScore> test;
  if (held_out && network != nullptr)
    test = test_score(*network, points, *held_out, control.budget);
  std::optional<HullProofs> hulls;
  if (!found.parts.empty() && network != nullptr) {
    hulls.emplace(*network, points, std::move(found.parts), found.radius.value_or(0),
                  found.radius ? Norm::euclidean : Norm::max);
  }
  while (true) {
    Certificate certificate =
        cascade ? certify(points, *cascade, proof.structure) : certify(points, proof);
    if (found.distances) add_class_distances(certificate, points, *found.distances, control.budget);
    std::optional<HullCount> count;
    // The search for fewer parts may have used all of its own time.
    if (hulls) count = {hulls->parts(), hulls->add_to(certificate, control.budget)};
    std::optional<Exported> onnx;
    if (network != nullptr) {
      onnx = exported(*network, proof.images ? nullptr : &points, job.onnx, certificate,
                      control.budget);
    }
    const bool decided = proof.verdict != Proof::Verdict::undecided && (!onnx || onnx->is_whole);
    std::vector expectations = {
        completion("prove", decided && (test || !held_out || network == nullptr))};
    if (count) expectations.push_back(hull_expectation(*count));
    try {
      Certified certified = Steps(steps).certified(std::move(certificate), std::move(expectations));
      return {std::move(certified),
              counts,
              std::move(points),
              std::move(proof),
              std::move(cascade),
              std::move(onnx),
              count,
              std::move(found.distances),
              std::move(found.radius),
              test};
    } catch (const Rejected&) {
      if (!hulls || !hulls->distrust()) throw;
    }
  }
}

}  // namespace hullproof
