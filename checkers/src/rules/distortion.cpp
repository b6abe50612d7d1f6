// The extremes of |Δz|²/|Δx|² over all pairs of some points.
#include <algorithm>

#include "rules.hpp"

namespace hullproof_check {

std::string check_distortion(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "points", "depth", "smallest", "largest"});
  const Points& points = facts.points();
  const std::size_t depth = claim.count("depth", 1, facts.deepest());
  const Indices rows = read_set(points, claim.at("points")).rows;
  const Matrix inputs = points.coordinates.select(rows);
  const Matrix images = facts.images(depth, rows);
  const auto reached = [&](const char* key, Round side) {
    const Object extreme = claim.object(key, {"rows", "ratio"});
    const Indices pair = extreme.list("rows", points.size());
    require(pair.size() == 2, key, " does not name two rows");
    const auto place = [&](std::uint32_t row) {
      require(std::binary_search(rows.begin(), rows.end(), row), "row ", row, " is not in the set");
      return std::lower_bound(rows.begin(), rows.end(), row) - rows.begin();
    };
    const Rational ratio = extreme.number("ratio");
    require_that(ratio_of(inputs, images, place(pair[0]), place(pair[1])), Is::equal_to, ratio,
                 "the ", key, " ratio");
    return std::pair(ratio, show(ratio, side) + " (" + name_rows(pair) + ")");
  };
  const auto [lower, smallest] = reached("smallest", Round::down);
  const auto [upper, largest] = reached("largest", Round::up);
  require_ratios_within({lower, upper}, rows, inputs, images);
  return words("Over the pairs of ",
               rows.size() < points.size() ? words(rows.size(), " of the") : "all", " ",
               points.size(), " points, |dz|^2/|dx|^2 under ", facts.name_between(0, depth),
               " runs from ", smallest, " to ", largest, ".");
}

}  // namespace hullproof_check
