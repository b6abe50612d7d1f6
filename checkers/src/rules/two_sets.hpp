// What `separation`, `overlap` and `margin` have in common: two sets, seen at some depth. An affine
// function is positive on a hull if it is on the points.
#pragma once

#include <algorithm>

#include "rules.hpp"

namespace hullproof_check {

class TwoSets {
 public:
  TwoSets(const Facts& facts, const Object& claim)
      : facts_(facts),
        depth_(facts.depth_of(claim)),
        claim_(claim),
        first_(within("first", [&] { return read_set(facts.points(), claim.at("first")); })),
        second_(within("second", [&] { return read_set(facts.points(), claim.at("second")); })) {}

  std::size_t depth() const { return depth_; }
  std::string subject() const {
    return words(depth_ == 0 ? "The" : "After " + facts_.name_between(0, depth_) + ", the",
                 " hulls of ", first_.name, " and of ", second_.name);
  }

  Matrix weights() const { return claim_.row("weights", facts_.width_at(depth_)); }
  Extreme least_on_first(const Matrix& weights) const { return range_of(first_, weights).least; }
  Extreme greatest_on_second(const Matrix& weights) const {
    return range_of(second_, weights).greatest;
  }

  /// A point of each hull.
  std::pair<Matrix, Matrix> hull_points() const {
    Indices common;
    std::set_intersection(first_.rows.begin(), first_.rows.end(), second_.rows.begin(),
                          second_.rows.end(), std::back_inserter(common));
    if (!common.empty()) reject("both sets hold row ", common[0]);
    return {point_of(first_, "first_point"), point_of(second_, "second_point")};
  }

 private:
  /// `weights` are the claim's own.
  Range range_of(const Set& set, const Matrix& weights) const {
    std::optional<Range> range;
    if (first_.rows.size() + second_.rows.size() == facts_.points().size())
      range = facts_.shared_range(depth_, set.rows, claim_.text("weights"));
    return range ? *range : facts_.range_at(depth_, set.rows, weights);
  }

  Matrix point_of(const Set& set, const char* key) const {
    return within(key, [&] {
      const Combination combination =
          read_combination(facts_.points(), claim_.at(key),
                           [&](const Indices& rows) { return facts_.images(depth_, rows); });
      for (const std::uint32_t row : combination.rows) {
        require(std::binary_search(set.rows.begin(), set.rows.end(), row), "row ", row,
                " is not in its set");
      }
      return combination.point;
    });
  }

  const Facts& facts_;
  std::size_t depth_;
  const Object& claim_;
  Set first_;
  Set second_;
};

}  // namespace hullproof_check
