// No input of a region meets any of some cases.
#include "core/claimed_region.hpp"
#include "core/split_tree.hpp"
#include "rules.hpp"

namespace hullproof_check {

std::string check_region(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "box", "around", "cases", "precision", "grid", "proof"});
  const auto [region, name] = read_region(claim, facts);
  const Cases cases = within("cases", [&] { return read_cases(claim, facts.graph()); });
  const std::optional<Floats> floats = read_optional_floats(claim, facts.graph());
  Graph graph = facts.graph();
  graph.emplace_back(cases.node);
  std::optional<Grid> grid = read_grid(claim, facts.graph(), facts.grids);
  if (grid) grid->adopt(graph, graph.size() - 1);
  replay_proof({graph, cases, region, floats, facts.version}, grid, claim.texts("proof"));
  if (floats) facts.covers_runs = true;
  return words(name_arithmetic(floats), ", no input x ", name, " has outputs y with ",
               cases.size() > 1 ? "any of: " : "",
               listed(cases.size(), 10, [&](std::size_t k) { return cases.name(k, Round::down); }),
               ".", floats ? name_model(facts.graph()) : "");
}

}  // namespace hullproof_check
