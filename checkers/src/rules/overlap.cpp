// A common point of two hulls rules out a hyperplane between them.
#include "two_sets.hpp"

namespace hullproof_check {

std::string check_overlap(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "first", "second", "first_point", "second_point", "depth"});
  const TwoSets sets(facts, claim);
  const auto [first, second] = sets.hull_points();
  require_same_point(first, 0, second, 0);
  return sets.subject() + " overlap: no hyperplane separates them.";
}

}  // namespace hullproof_check
