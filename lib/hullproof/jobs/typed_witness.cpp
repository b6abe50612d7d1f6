#include "hullproof/jobs/typed_witness.hpp"

#include <algorithm>

#include "hullproof/floats/enclosed_run.hpp"
#include "hullproof/floats/error_bound.hpp"
#include "hullproof/floats/float_run.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/io/networks/float_runs.hpp"
#include "hullproof/model/enclosing.hpp"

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

/// The outputs, and then for each choice a number of the sign that it surely has, or else 1.
std::vector<Enclosed> with_met_choices(std::vector<Enclosed> outputs, const Vector& input,
                                       const std::vector<Choice>& choices) {
  for (const Choice& choice : choices) {
    const auto is_met = [&](const Case& one) { return is_met_throughout(one, input, outputs); };
    const int sign = std::ranges::any_of(choice.cases, is_met) ? -1 : 1;
    outputs.push_back({sign, sign});
  }
  return outputs;
}

/// The middles of the outputs of all runs at the input, and how far a run can be from them.
std::optional<std::pair<Vector, Vector>> run_bounds(const StoredGraph& stored, const Vector& input,
                                                    Precision precision) {
  if (!stored.graph().is_enclosed()) {
    const auto [exact, errors, tightened] =
        ErrorBound(stored.graph(), precision).at(Coordinates(std::vector<Vector>{input}), 0);
    return errors ? std::optional(std::pair(exact, *errors)) : std::nullopt;
  }
  std::optional<Box> box = enclose_runs(stored.graph(), input, precision);
  if (!box) return std::nullopt;
  const Vector middles = middle_of(*box);
  for (std::size_t k = 0; k < middles.size(); ++k) box->most[k] -= middles[k];
  return std::pair(middles, box->most);
}

}  // namespace

std::optional<Witness> typed_witness(const StoredGraph& stored, const PosedProperty& property,
                                     bool scores, std::size_t query, Witness witness) {
  const Precision precision = property.precision.value();
  const StoredGraph& model = *property.model;
  if (witness.in_floats) return witness;
  if (float_runs(model, precision, true).covered != precision) return std::nullopt;
  const Vector& input = witness.input;
  const Case& restated = property.restated.queries[query].cases[witness.met_case];
  const bool has_curve = ends_in_curve(model) && !scores;
  const auto bounds = run_bounds(has_curve ? model : stored, input, precision);
  if (bounds && !has_curve &&
      is_met_throughout(restated, input,
                        activated(LastActivation::none, bounds->first, bounds->second, 0))) {
    return witness;
  }
  if (has_curve) {
    if (!bounds) return std::nullopt;
    const Rational tolerance = activation_tolerance(model.outputs(), precision);
    const std::vector<Enclosed> outputs =
        with_met_choices(enclosed_outputs(model, bounds->first, bounds->second, tolerance), input,
                         property.stated.choices);
    const bool is_met =
        is_met_throughout(property.stated.queries[query].cases[witness.met_case], input, outputs);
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
