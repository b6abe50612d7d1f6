#include "hullproof/jobs/construct.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "hullproof/certificate/construction_claims.hpp"
#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/paper/constructions/decision_tree.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// `network` is null if the certificate says why there is none.
Constructed constructed(Steps& steps, Certificate certificate, const Network* network,
                        const std::optional<ExportOptions>& onnx,
                        const Points* classified = nullptr) {
  std::optional<Exported> file =
      network != nullptr ? exported(*network, classified, onnx, certificate) : std::nullopt;
  return {steps.certified(std::move(certificate)), std::move(file)};
}

Constructed nothing_found(Steps& steps, const std::string& what) {
  return {steps.certified({}, {{"construct", Outcome::undecided, "the search met no " + what}}),
          {}};
}

std::optional<std::vector<std::size_t>> cascade_units(const Points& points, std::uint32_t label,
                                                      const Budget& budget) {
  const Points two = against_the_rest(points, label);
  const Proof proof = prove(two, {}, budget);
  if (!proof.network) return std::nullopt;
  certify(two, proof).check();
  return proof.network->hidden_units();
}

/// By how much the largest output surely leads at the input; not positive if none does.
Rational sure_lead(const Graph& graph, const Vector& input) {
  Vector outputs = evaluate(graph, input);
  std::ranges::sort(outputs, std::greater());
  return outputs[0] - outputs[1] - 2 * Drift(graph).at(input);
}

/// With doubts in the weights, the true lead at t is within 2 · drift · (1 + t) of the listed one.
std::optional<Ray> sure_ray(const Graph& graph, std::optional<Ray> ray) {
  if (!ray || !graph.has_doubts()) return ray;
  const Rational drift =
      Drift(graph).within(largest_magnitude(ray->origin) + largest_magnitude(ray->direction));
  ray->growth -= 2 * drift;
  return ray->growth > 0 && sure_lead(graph, ray->origin) > 2 * drift ? ray : std::nullopt;
}

/// The range, within the box to which the network's file clips its inputs.
Box allowed_inputs(const ValueRange& range, const StoredGraph& stored) {
  Box box{Vector(stored.inputs(), range.least), Vector(stored.inputs(), range.most)};
  for (std::size_t j = 0; stored.input_box && j < box.least.size(); ++j) {
    box.least[j] = std::max(range.least, stored.input_box->least[j]);
    box.most[j] = std::min(range.most, stored.input_box->most[j]);
  }
  return box;
}

}  // namespace

IndicatorResult run_job(const IndicatorJob& job, const Control& control) {
  Steps steps(control);
  Points points = steps.points(job.data);
  const std::uint32_t label = job.inside
                                  ? points.class_index(classes_named(points, {*job.inside})[0])
                                  : points.classes() - 1;
  constexpr std::array builders = {half_space, polytope, memoriser};
  Indicator indicator = builders.at(static_cast<int>(job.shape))(points, label, control.budget);
  const auto* network = std::get_if<Network>(&indicator);
  Constructed common = constructed(steps, certify(points, label, indicator), network, job.onnx);
  std::optional<std::vector<std::size_t>> units;
  if (network != nullptr && job.shape == IndicatorJob::Shape::memoriser) {
    units = cascade_units(points, label, steps.search(seconds_to_finish_parts(points, true)));
  }
  return {std::move(common), std::move(points), label, std::move(indicator), std::move(units)};
}

TruthTableResult run_job(const TruthTableJob& job, const Control& control) {
  Steps steps(control);
  Circuit circuit = truth_table(job.digits);
  return {constructed(steps, certify(circuit), &circuit.network, job.onnx), std::move(circuit)};
}

TreeResult run_job(const TreeJob& job, const Control& control) {
  Steps steps(control);
  Points points = steps.points(job.data);
  Proof proof = prove_with_tree(points, control.budget);
  return {constructed(steps, certify(points, proof), proof.network ? &*proof.network : nullptr,
                      job.onnx, &points),
          std::move(points), std::move(proof)};
}

RayResult run_job(const RayJob& job, const Control& control) {
  Steps steps(control);
  const SharedNetwork stored = steps.chain(job.network);
  if (stored->input_box) {
    throw InputError(
        "the network's file clips its inputs, so its outputs are bounded, and there is no such "
        "ray");
  }
  const Network& network = stored->network();
  std::optional<Ray> ray = sure_ray(stored->folded().graph, confident_ray(network, steps.search()));
  return {ray ? constructed(steps, certify(network, *ray), &network, job.onnx)
              : nothing_found(steps, "direction in which one output gains on all others"),
          stored, std::move(ray)};
}

AdversarialResult run_job(const AdversarialJob& job, const Control& control) {
  Steps steps(control);
  const SharedNetwork stored = steps.chain(job.network);
  const Network& network = stored->network();
  Points points = steps.clipped(steps.inputs(job.data, *stored), *stored).points;
  const Coordinates& x = points.coordinates();
  std::optional<ValueRange> range = range_of(x);
  if (job.range) {
    if (range->least < job.range->least || range->most > job.range->most) {
      throw InputError(fmt::format(
          "{}: the coordinates run from {} to {}, which is outside the range; {} scales them",
          job.data.name(), decimal_or_fraction(range->least), decimal_or_fraction(range->most),
          option("divide", "N")));
    }
    range = job.range;
  }
  const Budget budget = steps.search(seconds_to_finish(points, 0));
  std::optional<AdversarialPair> pair =
      adversarial_pair_within(allowed_inputs(*range, *stored), network, x, budget);
  if (!pair && !job.range) {
    range.reset();
    pair = stored->input_box ? adversarial_pair_within(*stored->input_box, network, x, budget)
                             : adversarial_pair(network, x, budget);
  }
  if (pair && std::min(sure_lead(stored->folded().graph, pair->point),
                       sure_lead(stored->folded().graph, pair->moved)) <= 0)
    pair.reset();
  return {pair ? constructed(steps, certify(network, points, *pair), &network, job.onnx)
               : nothing_found(steps, "input with another answer than that of a point"),
          stored, std::move(points), std::move(pair), std::move(range)};
}

}  // namespace hullproof
