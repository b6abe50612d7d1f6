// A band between two hulls bounds their distance below, and a point of each bounds it above.
#include "two_sets.hpp"

namespace hullproof_check {

std::string check_margin(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "first", "second", "first_point", "second_point", "weights",
                             "lower", "upper", "depth"});
  const TwoSets sets(facts, claim, true);
  const Matrix weights = sets.weights();
  const Rational lower = claim.number("lower");
  const Rational upper = claim.number("upper");
  const Extreme least = sets.least_on_first(weights);
  const Extreme greatest = sets.greatest_on_second(weights);
  require_that(least.value, Is::above, greatest.value, "weights . x at rows ", least.row, " and ",
               greatest.row);
  const Rational gap = least.value - greatest.value;
  require_that(lower, Is::at_most, gap * gap / squared_norm(weights, 0),
               "lower, and the squared width of the band");
  const auto [first, second] = sets.hull_points();
  Rational apart = squared_distance(first, 0, second, 0);
  const Rational room = 2 * sets.radius();
  for (std::size_t j = 0; j < first.columns() && room > 0; ++j)
    apart += times(room, room + 2 * abs(first.at(0, j) - second.at(0, j)));
  require_that(apart, Is::at_most, upper, "the squared distance between the two points, and upper");

  std::string statement = sets.subject() + " are disjoint, at a squared distance of " +
                          (lower == upper ? "" : show(lower, Round::down) + " to ") +
                          show(upper, lower == upper ? Round::nearest : Round::up) + ".";
  const std::optional<Interval> factors = distance_factors(facts, 0, sets.depth());
  // The layers are not constant, since they part the sets, so the upper factor is positive.
  if (sets.depth() > 0 && factors) {
    statement +=
        " Any two inputs whose images the band between these hulls separates are at a " +
        words("squared distance of at least ", show(lower / factors->upper, Round::down), ".");
  }
  return statement;
}

}  // namespace hullproof_check
