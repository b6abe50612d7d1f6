// An input of a region that meets a case.
#include "core/cases.hpp"
#include "core/claimed_region.hpp"
#include "core/drift.hpp"
#include "core/enclosure.hpp"
#include "core/exact_bounds.hpp"
#include "core/float_run.hpp"
#include "rules.hpp"

namespace hullproof_check {

std::string check_counterexample(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "box", "around", "cases", "case", "input", "precision"});
  const Graph& graph = facts.graph();
  const Cases cases = within("cases", [&] { return read_cases(claim, graph); });
  const std::size_t k = claim.count("case", 0, cases.size() - 1);
  const std::optional<Floats> floats = read_optional_floats(claim, graph);
  const Matrix x = claim.row("input", graph[0].width);
  const std::string place = require_in_region(claim, facts, x);
  for (std::size_t j = 0; floats && j < x.columns(); ++j) {
    if (nearest_float(x.at(0, j), *floats) != x.at(0, j)) facts.rounds_an_input = true;
  }
  const bool is_enclosed = facts.network().is_enclosed();
  const Enclosure y = floats ? single_numbers(run_in_floats(graph, values_of(x, 0), *floats))
                             : enclose_or_evaluate(facts.network(), x)[0];
  const Rational drift = is_enclosed ? 0 : Drift(graph).at(x, 0);
  const Matrix& of_outputs = cases.node.operands[0].map->weights();
  const std::span later = std::span(cases.node.operands).subspan(1);
  const Matrix of_inputs = later.empty() ? Matrix() : row_products(x, later[0].map->weights());
  for (std::size_t i = cases.starts[k]; i < cases.starts[k + 1]; ++i) {
    Rational g = cases.node.bias.at(0, i) + (later.empty() ? 0 : of_inputs.at(0, i));
    for (const auto& [j, numerator] : of_outputs.entries(i)) {
      const Rational weight = fraction(numerator, of_outputs.denominator());
      g += times(drift, abs(weight)) - least_product(-weight, y[j]);
    }
    require_that(g, cases.strict[i] ? Is::below : Is::at_most, 0, "inequality ", i);
  }
  const std::string outputs =
      is_enclosed ? "outputs y"
                  : words("y = ", name_point(middles_of({y}, y.size()).rows, 0),
                          drift == 0 ? "" : " to within " + show(drift, Round::up), ",");
  return words(name_run(floats), ", the input x = ", name_point(x, 0), ", which ", place, " gives ",
               outputs, " with ", cases.name(k, Round::up), ".",
               floats ? name_roundings(graph) : "");
}

}  // namespace hullproof_check
