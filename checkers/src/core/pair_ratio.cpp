#include "pair_ratio.hpp"

namespace hullproof_check {
namespace {

PairRatio::Measure measure_named(std::string_view name) {
  if (name == "2") return PairRatio::Measure::euclidean;
  if (name == "inf") return PairRatio::Measure::max;
  require(name == "slope", "the measure is none of 2, inf and slope");
  return PairRatio::Measure::slope;
}

}  // namespace

PairRatio::PairRatio(const Object& claim, const Graph& graph)
    : node(claim.count("node", 1, graph.size() - 1)),
      measure(measure_named(claim.text("measure"))),
      is_most(claim.has("most")),
      bound(claim.number(is_most ? "most" : "least")) {
  require(!is_most || !claim.has("least"), "there is both least and most");
  if (measure == Measure::slope) {
    input = claim.count("input", 0, graph[0].width - 1);
    value = claim.count("value", 0, graph[node].width - 1);
    return;
  }
  require(!claim.has("input") && !claim.has("value"), "only a slope has an input and a value");
  require_that(bound, is_most ? Is::at_least : Is::above, 0, "the bound");
}

std::string PairRatio::name_pairs() const {
  return measure == Measure::slope ? words(" that differ in x", input, " alone") : "";
}

std::string PairRatio::name(const Graph& graph) const {
  const std::string relation =
      words(is_most ? " <= " : " >= ", show(bound, is_most ? Round::up : Round::down));
  const std::string where =
      node + 1 == graph.size() ? ", where z is the output" : words(", where z is node ", node);
  if (measure == Measure::slope) return words("dz", value, "/dx", input, relation, where);
  return measure == Measure::max ? "|dz|/|dx|" + relation + " in the max norm" + where
                                 : "|dz|^2/|dx|^2" + relation + " in the Euclidean norm" + where;
}

}  // namespace hullproof_check
