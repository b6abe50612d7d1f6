// An input of a box that meets a case.
#include "core/cases.hpp"
#include "core/drift.hpp"
#include "core/float_run.hpp"
#include "core/region.hpp"
#include "rules.hpp"

namespace hullproof_check {

std::string check_counterexample(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "box", "cases", "case", "input", "precision"});
  const Graph& graph = facts.graph();
  const Region region = read_box(claim, graph[0].width);
  const Cases cases = within("cases", [&] { return read_cases(claim, graph); });
  const std::size_t k = claim.count("case", 0, cases.size() - 1);
  const std::optional<Floats> floats = read_optional_floats(claim, graph);
  const Matrix x = claim.row("input", graph[0].width);
  for (std::size_t j = 0; j < x.columns(); ++j) {
    require_that(x.at(0, j), Is::at_least, region.box[j].lower, "input ", j);
    require_that(x.at(0, j), Is::at_most, region.box[j].upper, "input ", j);
    if (floats && nearest_float(x.at(0, j), *floats) != x.at(0, j)) facts.rounds_an_input = true;
  }
  const Matrix y = floats ? row_of(run_in_floats(graph, values_of(x, 0), *floats))
                          : evaluate(facts.network(), x);
  const Rational drift = Drift(graph).at(x, 0);
  const Matrix& of_outputs = cases.node.operands[0].map->weights();
  std::vector<Matrix> products;
  for (const Operand& operand : cases.node.operands) {
    products.push_back(row_products(products.empty() ? y : x, operand.map->weights()));
  }
  for (std::size_t i = cases.starts[k]; i < cases.starts[k + 1]; ++i) {
    Rational g = cases.node.bias.at(0, i);
    for (const Matrix& product : products) g += product.at(0, i);
    for (const auto& entry : of_outputs.entries(i))
      g += times(drift, fraction(abs(entry.second), of_outputs.denominator()));
    require_that(g, cases.strict[i] ? Is::below : Is::at_most, 0, "inequality ", i);
  }
  return words(name_run(floats), ", the input x = ", name_point(x, 0), ", which has ",
               name_box(region, false), ", gives y = ", name_point(y, 0),
               drift == 0 ? "" : " to within " + show(drift, Round::up), ", with ",
               cases.name(k, Round::up), ".", floats ? name_roundings(graph) : "");
}

}  // namespace hullproof_check
