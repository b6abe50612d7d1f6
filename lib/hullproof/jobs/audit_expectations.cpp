#include "hullproof/jobs/audit_expectations.hpp"

#include <fmt/format.h>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/networks/file_outputs.hpp"

namespace hullproof {
namespace {

/// An outcome, and its reason.
using Decided = std::pair<std::optional<bool>, std::string>;

/// Bounds on ‖WWᵀ − I‖²_F for the true weights. With Δ their change, WWᵀ changes by at most
/// ‖Δ‖(2‖W‖ + ‖Δ‖), and ‖W‖² is at most 1 + ‖WWᵀ − I‖.
DistanceBounds true_penalty(const LayerAudit& layer) {
  const Rational& listed = layer.penalty;
  const Rational change = layer.doubt * (2 * (2 + listed) + layer.doubt);
  const Rational spread = change * (2 * (1 + listed) + change);
  return {listed - spread, listed + spread};
}

/// Where there are no layers to go by. A bidirectional layer with a penalty below 1 is injective,
/// so a collision refutes that too.
Decided by_collision(const AuditResult& result, const Rational& tolerance) {
  if (tolerance >= 1) return {std::nullopt, "that needs a chain of dense layers"};
  if (result.collision) return {false, "the hidden layers have a collision"};
  return {std::nullopt, "no collision was found, and a proof needs a chain of dense layers"};
}

Decided orthogonality(const AuditResult& result, const Rational& tolerance) {
  const Audit& audit = result.audit;
  if (audit.layers.empty()) return by_collision(result, tolerance);
  Decided answer = {true, ""};
  for (std::size_t k = 0; k < audit.hidden_layers; ++k) {
    const LayerAudit& layer = audit.layers[k];
    const auto [least, most] = true_penalty(layer);
    if (least > tolerance) {
      return {false, tolerance == 0 ? fmt::format("layer {} is not orthogonal", k + 1)
                                    : fmt::format("layer {} has the penalty {}", k + 1,
                                                  describe(layer.penalty))};
    }
    if (!layer.two_sided) return {false, fmt::format("layer {} is not bidirectional", k + 1)};
    if (most > tolerance)
      answer = {std::nullopt,
                fmt::format("layer {} has irrational weights, and is too near to tell", k + 1)};
  }
  return answer;
}

Decided injectivity(const AuditResult& result) {
  const Audit& audit = result.audit;
  if (audit.layers.empty() && result.collision) return by_collision(result, 0);
  for (std::size_t k = 0; k < audit.hidden_layers; ++k) {
    if (result.collision && audit.layers[k].collision)
      return {false, fmt::format("layer {} has a collision", k + 1)};
    // No continuous map into fewer dimensions is injective.
    if (audit.layers[k].outputs < audit.layers[0].inputs)
      return {false, fmt::format("layer {} has fewer values than the input", k + 1)};
  }
  if (result.hidden_distance && result.hidden_distance->lower > 0) return {true, ""};
  return {std::nullopt,
          "a layer has no positive lower bound, and no two inputs are known to collide"};
}

Expectation within_constant(const AuditResult& result, const Rational& constant) {
  const SquaredLipschitz& bounds = result.lipschitz;
  std::optional<bool> holds;
  if (bounds.lower > constant * constant) holds = false;
  if (bounds.upper && *bounds.upper <= constant * constant) holds = true;
  return {fmt::format("Lipschitz constant{} at most {}",
                      result.of_scores ? " of " + scores_phrase(*result.network) : "",
                      decimal_or_fraction(constant)),
          outcome_of(holds), "it is " + lipschitz_words(bounds)};
}

}  // namespace

std::vector<Expectation> expectations_of(const AuditJob& job, const AuditResult& result) {
  std::vector<Expectation> all;
  if (job.max_lipschitz) all.push_back(within_constant(result, *job.max_lipschitz));
  const auto add = [&](const std::string& name, const Decided& of_layers) {
    // Clipping maps many inputs to one, so it refutes both.
    const auto [holds, reason] = result.network->input_box
                                     ? Decided{false, "the network's file clips its inputs"}
                                     : of_layers;
    all.push_back({name, outcome_of(holds), reason});
  };
  if (job.expect_orthogonal) {
    add("every hidden layer orthogonal" +
            (job.tolerance == 0
                 ? ""
                 : " up to a penalty of " + bound_text(Towards::above, job.tolerance)),
        orthogonality(result, job.tolerance));
  }
  if (job.expect_injective) add("every hidden layer injective", injectivity(result));
  return all;
}

}  // namespace hullproof
