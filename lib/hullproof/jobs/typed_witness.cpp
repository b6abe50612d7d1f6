#include "hullproof/jobs/typed_witness.hpp"

#include <algorithm>

#include "hullproof/floats/error_bound.hpp"
#include "hullproof/floats/float_run.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/io/networks/float_runs.hpp"

namespace hullproof {
namespace {

bool is_met_throughout(const Case& conditions, const Vector& input,
                       const std::vector<Enclosed>& outputs) {
  return std::ranges::all_of(conditions, [&](const Inequality& own) {
    Vector worst(outputs.size());
    for (const auto& [k, weight] : own.outputs)
      worst[k] = weight > 0 ? outputs[k].most : outputs[k].least;
    return own.holds_at(input, worst);
  });
}

}  // namespace

std::optional<Witness> typed_witness(const StoredGraph& stored, const PosedProperty& property,
                                     bool scores, std::size_t query, Witness witness) {
  const Precision precision = property.precision.value();
  if (witness.in_floats) return witness;
  if (float_runs(stored, precision, true).covered != precision) return std::nullopt;
  const Vector& input = witness.input;
  const Case& restated = property.restated.queries[query].cases[witness.met_case];
  const bool has_curve = ends_in_curve(stored) && !scores;
  const auto [exact, errors, tightened] =
      ErrorBound(stored.graph(), precision).at(Coordinates(std::vector<Vector>{input}), 0);
  if (errors && !has_curve &&
      is_met_throughout(restated, input, activated(LastActivation::none, exact, *errors, 0))) {
    return witness;
  }
  if (has_curve) {
    const Rational tolerance = activation_tolerance(exact.size(), precision);
    const bool is_met =
        errors && is_met_throughout(property.stated.queries[query].cases[witness.met_case], input,
                                    enclosed_outputs(stored, exact, *errors, tolerance));
    return is_met ? std::optional(std::move(witness)) : std::nullopt;
  }
  std::optional<Vector> run = run_in_order(float_program(stored, precision), input, precision);
  const auto holds = [&](const Inequality& own) { return own.holds_at(input, run.value()); };
  if (!run || !std::ranges::all_of(restated, holds)) return std::nullopt;
  witness.output = std::move(*run);
  witness.in_floats = true;
  return witness;
}

}  // namespace hullproof
