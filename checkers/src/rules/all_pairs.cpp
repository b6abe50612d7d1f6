// A bound on a ratio that holds for all pairs of inputs of a region.
#include "core/claimed_region.hpp"
#include "core/pair_leaf.hpp"
#include "core/resources.hpp"
#include "core/split_tree.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// The differences of a hull's rows from its first one.
Matrix span_of(const Region& region) {
  if (!region.shape || region.shape->radius != 0 || region.shape->rows.size() < 2)
    reject("a span needs the radius 0 around two or more rows");
  const Matrix& x = *region.shape->points;
  const Indices& rows = region.shape->rows;
  require_room(1.0 * rows.size() * x.columns(), x.bits() + 1);
  std::vector<Entries> steps(rows.size() - 1);
  for (std::size_t a = 0; a < steps.size(); ++a) {
    for (std::uint32_t j = 0; j < x.columns(); ++j) {
      Integer step = x.numerator(rows[a + 1], j) - x.numerator(rows[0], j);
      if (step != 0) steps[a].emplace_back(j, std::move(step));
    }
  }
  return {steps, x.columns(), x.denominator()};
}

}  // namespace

std::string check_all_pairs(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "box", "around", "node", "measure", "input", "value", "least",
                             "most", "span", "grid", "proof"});
  const auto [region, name] = read_region(claim, facts);
  const PairRatio ratio(claim, facts.graph());
  const int bits = static_cast<int>(claim.count("grid", 0, 60));
  std::optional<Matrix> span;
  if (claim.has("span")) {
    require(claim.text("span") == "rows", "span is not \"rows\"");
    span = span_of(region);
  }
  Region unit;
  for (std::size_t j = 0; j < region.box.size(); ++j) {
    const bool moves = ratio.measure == PairRatio::Measure::slope
                           ? j == ratio.input
                           : region.box[j].lower < region.box[j].upper;
    unit.box.push_back({moves ? -1 : 0, moves ? 1 : 0});
  }
  std::call_once(facts.has_changes, [&] { facts.changes = without_biases(facts.graph()); });
  Graph graph = facts.graph();
  graph.push_back(facts.changes.back());
  Cases one_case;
  one_case.starts.push_back(1);
  const std::optional<Floats> real;
  const Problem changes{facts.changes, one_case, unit, real, facts.version};
  const Grid change_grid = facts.change_grids.of(facts.changes, bits);
  const PairRule rule{ratio, {changes, change_grid, ratio.node}, span ? &*span : nullptr};
  replay_proof({graph, one_case, region, real, facts.version, &rule},
               facts.grids.of(facts.graph(), bits), claim.texts("proof"));
  return words("In real arithmetic, any two inputs x ", name, ratio.name_pairs(), " have ",
               ratio.name(facts.graph()), ".");
}

}  // namespace hullproof_check
