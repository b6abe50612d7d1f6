// Around some points or hulls, the output of their class stays the largest.
#include <algorithm>

#include "core/resources.hpp"
#include "core/split_tree.hpp"
#include "rules.hpp"

namespace hullproof_check {

std::string check_robust(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "norm", "range", "ranges", "scales", "outputs", "precision",
                             "grid", "regions"});
  const Points& points = facts.points();
  const Neighbourhoods how(claim, points, facts.network().outputs(), facts.version);
  const std::optional<Floats> floats = read_optional_floats(claim, facts.graph());
  const std::vector<Object> regions = claim.objects("regions", {"rows", "radius", "proof"});
  require(!regions.empty(), "there are no regions");

  std::vector<Indices> rows;
  std::vector<Rational> radii;
  std::map<std::uint32_t, Indices> of_class;
  std::vector<bool> covered(points.size());
  for (const Object& region : regions) {
    for (const std::uint32_t row : rows.emplace_back(region.distinct_list("rows", points.size()))) {
      require(!covered[row], "row ", row, " is in the regions twice");
      covered[row] = true;
    }
    of_class[points.class_of(rows.back())].push_back(radii.size());
    radii.push_back(region.number("radius"));
  }
  std::optional<Grid> grid = read_grid(claim, facts.graph(), facts.grids);
  for (const auto& [label, own] : of_class) {
    const Cases cases = rivals_of(how.outputs[label], facts.graph());
    Graph graph = metered(facts.graph());
    graph.emplace_back(cases.node);
    if (grid) grid->adopt(graph, graph.size() - 1);
    for_blocks(own.size(), 1, [&, &indices = own](std::size_t k, std::size_t /*end*/) {
      const std::size_t r = indices[k];
      within(words("region ", r), [&] {
        const Region region = region_around(points, rows[r], radii[r], how);
        replay_proof({graph, cases, region, floats, facts.version}, grid,
                     regions[r].texts("proof"));
      });
    });
  }

  const std::size_t count = std::count(covered.begin(), covered.end(), true);
  const auto [least, most] = std::ranges::minmax(radii);
  const std::string subject =
      count == regions.size() ? words(count, " of the ", points.size(), " points")
                              : words("the hulls of ", counted(regions.size(), "set"),
                                      ", which hold ", count, " of the ", points.size(), " points");
  return words(name_arithmetic(floats), ", for ", subject,
               ", the output of their class is larger than all others at every input within ",
               least == most ? "" : "a radius of their own, at least ", show(least, Round::down),
               " ", how.name(true), ".", how.name_outputs(points),
               floats ? name_model(facts.graph()) : "");
}

}  // namespace hullproof_check
