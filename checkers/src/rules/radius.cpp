// Two outputs draw together by at most √2 L for each unit of distance.
#include <algorithm>

#include "core/enclosure.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// Of the highest lower bound over all other upper bounds.
Rational lead_within(Enclosure outputs) {
  const auto best = std::ranges::max_element(outputs, {}, &Interval::lower);
  const Rational own = best->lower;
  outputs.erase(best);
  return own - std::ranges::max(outputs, {}, &Interval::upper).upper;
}

}  // namespace

std::string check_radius(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "radii"});
  const Points& points = facts.points();
  if (!facts.squared_lipschitz) reject("no earlier claim bounds the whole network");
  const Rational squared_bound = *facts.squared_lipschitz;
  require(facts.network().outputs() >= 2, "the network has one output only");
  const Matrix radii = claim.row("radii", points.size());
  const bool is_enclosed = facts.network().is_enclosed();
  const Matrix outputs = is_enclosed ? Matrix() : evaluate(facts.network(), points.coordinates);
  const std::vector<Enclosure> enclosures =
      is_enclosed ? enclose(facts.network(), points.coordinates) : std::vector<Enclosure>();
  std::vector<Rational> positive;
  for (std::size_t row = 0; row < points.size(); ++row) {
    const Rational radius = radii.at(0, row);
    require_that(radius, Is::at_least, 0, "the radius of row ", row);
    if (radius == 0) continue;
    const Rational lead = is_enclosed ? lead_within(enclosures[row]) : lead_of(outputs, row);
    require_that(lead, Is::above, 0, "the lead g at row ", row);
    require_that(2 * times(squared_bound, radius * radius), Is::at_most, lead * lead,
                 "2 L^2 r^2 and g^2 at row ", row);
    positive.push_back(radius);
  }
  if (positive.empty()) return "No point has a positive radius.";
  return words("At ", positive.size(), " of the ", points.size(),
               " points, the largest output stays the largest at any distance below the point's ",
               "radius. The least of these radii is ",
               show(*std::min_element(positive.begin(), positive.end()), Round::down), ".");
}

}  // namespace hullproof_check
