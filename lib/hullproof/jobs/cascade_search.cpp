#include "hullproof/jobs/cascade_search.hpp"

#include "hullproof/paper/cascade/cascade.hpp"
#include "hullproof/paper/constructions/one_layer.hpp"
#include "hullproof/paper/orthogonal/completed_cascade.hpp"
#include "hullproof/paper/wide/wide_cascade.hpp"
#include "hullproof/paper/wide/wide_proof.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/memory_shortage.hpp"
#include "hullproof/run/option_names.hpp"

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

FoundCascade with_few_parts(const ProveJob& job, const Points& points, const Budget& budget) {
  FoundCascade found{job.one_layer ? prove_with_one_layer(points, job.options.effort, budget)
                                   : prove(points, job.options, budget)};
  Proof& proof = found.proof;
  if (job.hulls && proof.network) {
    found.parts = is_of_ramps(proof) ? parts_between_ramps(*proof.network, points)
                                     : proof.structure.decomposition.value().parts;
  }
  if (job.orthogonal) {
    found.cascade = job.hulls ? orthogonal_on_hulls(proof, points, budget)
                              : orthogonalize(proof, points, budget);
  }
  return found;
}

void widen_margins(const ProveJob& job, const Points& points, const Budget& budget,
                   FoundCascade& found) {
  // The cascade without `wide` is the one to beat, and the answer where the tuning fails.
  std::optional<OrthogonalCascade> constructed;
  std::optional<InputError> past_a_limit;
  try {
    const Budget share = budget.share(0.4);
    found.proof = prove(points, job.options, share.share(0.5));
    if (found.proof.network) constructed = unmeasured_cascade(*found.proof.network, points, share);
  } catch (const InputError& error) {
    past_a_limit = error;
  } catch (const OutOfTime&) {
    // The tuning has time of its own.
  }
  found.cascade = wide_cascade(points, found.distances.value(), std::move(constructed),
                               job.options.effort, budget);
  if (!found.cascade && past_a_limit) throw InputError(*past_a_limit);
  found.proof.verdict = found.cascade ? Proof::Verdict::separated : Proof::Verdict::undecided;
  found.proof.theorem.reset();
  found.proof.network.reset();
}

void widen_hulls(const ProveJob& job, const Points& points, const Budget& budget,
                 FoundCascade& found) {
  const ClassDistances& distances = found.distances.value();
  found.radius = job.radius;
  if (job.radius && 4 * *job.radius * *job.radius >= distances.least().squared) {
    found.proof.verdict = Proof::Verdict::hypothesis_fails;
    return;
  }
  WideProof wide = prove_wide(points, distances, job.radius, job.options.effort, budget);
  found.proof = std::move(wide.proof);
  found.radius = std::move(wide.radius);
  found.parts = found.proof.structure.decomposition.value().parts;
}

}  // namespace

void require_consistent(const ProveJob& job) {
  if (job.one_layer && job.options.theorem)
    throw InputError("one layer excludes a choice of theorem");
  if (job.hulls && job.options.theorem == 3)
    throw InputError(flag("hulls") + " needs a read-out, and Theorem 3 has none");
  if (job.test && job.options.theorem == 3)
    throw InputError(option("test") + " needs a read-out, and Theorem 3 has none");
  if (job.wide && (job.one_layer || job.options.theorem))
    throw InputError(flag("wide") + " chooses the theorem and the number of layers itself");
  if (job.wide && job.orthogonal && job.hulls)
    throw InputError(flag("hulls") + " needs parts, and the layers of " + flag("orthogonal") +
                     " with " + flag("wide") + " rest on none");
  if (job.radius && (!job.wide || job.orthogonal))
    throw InputError(option("radius") + " needs " + flag("wide") + ", without " +
                     flag("orthogonal"));
  if (job.radius && *job.radius < 0) throw InputError(option("radius") + ": it cannot be negative");
}

FoundCascade search_cascade(const ProveJob& job, const Points& points, const Budget& budget) {
  if (!job.wide) return with_few_parts(job, points, budget);
  require_few_pairs(points);
  FoundCascade found;
  found.proof.structure.shared = RepeatedPoints(points).shared();
  if (!found.proof.structure.shared.empty()) {
    found.proof.verdict = Proof::Verdict::not_disjoint;
    return found;
  }
  try {
    found.distances = class_distances(points, budget);
    (job.orthogonal ? widen_margins : widen_hulls)(job, points, budget, found);
  } catch (...) {
    // The verdict is still undecided.
    rethrow_unless_cut_short();
  }
  return found;
}

}  // namespace hullproof
