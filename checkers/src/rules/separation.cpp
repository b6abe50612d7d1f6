// A hyperplane that is strict on two sets parts their hulls.
#include "two_sets.hpp"

namespace hullproof_check {

std::string check_separation(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "first", "second", "weights", "bias", "depth"});
  const TwoSets sets(facts, claim, true);
  const Matrix weights = sets.weights();
  const Rational bias = claim.number("bias");
  const Extreme least = sets.least_on_first(weights);
  require_that(least.value + bias, Is::above, 0, "weights . x + bias at row ", least.row);
  const Extreme greatest = sets.greatest_on_second(weights);
  require_that(greatest.value + bias, Is::below, 0, "weights . x + bias at row ", greatest.row);
  return sets.subject() + " are disjoint: a hyperplane separates them strictly.";
}

}  // namespace hullproof_check
