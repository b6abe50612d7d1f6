// What `separation`, `overlap`, `margin` and `errors` have in common: two sets, seen at some depth.
// An affine function is positive on a hull if it is on the points.
#pragma once

#include <algorithm>

#include "rules.hpp"

namespace hullproof_check {

class TwoSets {
 public:
  /// With `may_be_enclosed`, the images are the middles of the enclosures, if there are such.
  TwoSets(const Facts& facts, const Object& claim, bool may_be_enclosed = false)
      : facts_(facts),
        depth_(facts.depth_of(claim)),
        middles_(may_be_enclosed ? facts.enclosed_images(depth_) : nullptr),
        claim_(claim),
        first_(within("first", [&] { return read_set(facts.points(), claim.at("first")); })),
        second_(within("second", [&] { return read_set(facts.points(), claim.at("second")); })) {}

  const Set& first() const { return first_; }
  const Set& second() const { return second_; }
  std::size_t depth() const { return depth_; }
  std::string subject() const {
    return words(depth_ == 0 ? "The" : "After " + facts_.name_between(0, depth_) + ", the",
                 " hulls of ", first_.name, " and of ", second_.name);
  }

  Matrix weights() const { return claim_.row("weights", facts_.width_at(depth_)); }
  /// How far a true image may be from its middle, in each coordinate.
  Rational radius() const { return middles_ != nullptr ? middles_->radius : 0; }
  /// These two allow for that radius.
  Extreme least_on_first(const Matrix& weights) const { return range_of(first_, weights).least; }
  Extreme greatest_on_second(const Matrix& weights) const {
    return range_of(second_, weights).greatest;
  }

  void require_disjoint() const {
    Indices common;
    std::set_intersection(first_.rows.begin(), first_.rows.end(), second_.rows.begin(),
                          second_.rows.end(), std::back_inserter(common));
    if (!common.empty()) reject("both sets hold row ", common[0]);
  }

  /// A point of the hull of one of the sets.
  Combination combination(const Object& owner, const char* key, const Set& set) const {
    return within(key, [&] {
      Combination found =
          read_combination(facts_.points(), owner.at(key), [&](const Indices& rows) {
            return middles_ != nullptr ? middles_->rows.select(rows) : facts_.images(depth_, rows);
          });
      for (const std::uint32_t row : found.rows) {
        require(std::binary_search(set.rows.begin(), set.rows.end(), row), "row ", row,
                " is not in its set");
      }
      return found;
    });
  }

  /// The claim's own point of each hull.
  std::pair<Matrix, Matrix> hull_points() const {
    require_disjoint();
    return {combination(claim_, "first_point", first_).point,
            combination(claim_, "second_point", second_).point};
  }

 private:
  /// `weights` are the claim's own.
  Range range_of(const Set& set, const Matrix& weights) const {
    if (middles_ != nullptr) {
      Range range = range_on(middles_->rows, set.rows, weights);
      Rational size = 0;
      for (const Rational& weight : values_of(weights, 0)) size += abs(weight);
      range.least.value -= times(size, radius());
      range.greatest.value += times(size, radius());
      return range;
    }
    std::optional<Range> range;
    if (first_.rows.size() + second_.rows.size() == facts_.points().size())
      range = facts_.shared_range(depth_, set.rows, claim_.text("weights"));
    return range ? *range : facts_.range_at(depth_, set.rows, weights);
  }

  const Facts& facts_;
  std::size_t depth_;
  const Middles* middles_;
  const Object& claim_;
  Set first_;
  Set second_;
};

}  // namespace hullproof_check
