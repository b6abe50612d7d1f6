// Bounds on the fewest points of two sets that a hyperplane gets wrong. One hyperplane gives the
// upper bound. Every hyperplane is wrong on a row of each conflict, and no row pays for more than
// shares of 1 in all, which gives the lower.
#include <map>

#include "core/resources.hpp"
#include "two_sets.hpp"

namespace hullproof_check {
namespace {

/// Rejects unless the hyperplane is strictly right on all rows of the sets but the wrong ones.
void require_right_elsewhere(const Facts& facts, const TwoSets& sets, const Object& claim,
                             const Indices& wrong) {
  const Matrix weights = sets.weights();
  const Rational bias = claim.number("bias");
  for (const Set* set : {&sets.first(), &sets.second()}) {
    Indices right;
    std::ranges::set_difference(set->rows, wrong, std::back_inserter(right));
    if (right.empty()) continue;
    const auto [least, greatest] = facts.range_at(sets.depth(), right, weights);
    const bool positive = set == &sets.first();
    const Extreme& worst = positive ? least : greatest;
    require_that(worst.value + bias, positive ? Is::above : Is::below, 0,
                 "weights . x + bias at row ", worst.row);
  }
}

/// Rejects a conflict that is none, and a row whose conflicts have shares of more than 1.
Rational sum_of_shares(const TwoSets& sets, const Object& claim) {
  const std::vector<Object> conflicts = claim.objects("conflicts", {"first_point", "second_point"});
  const Matrix shares = claim.row("shares", conflicts.size());
  std::map<std::uint32_t, Integer> loads;
  Integer sum = 0;
  for (std::size_t k = 0; k < conflicts.size(); ++k) {
    within(words("conflict ", k), [&] {
      const Combination first = sets.combination(conflicts[k], "first_point", sets.first());
      const Combination second = sets.combination(conflicts[k], "second_point", sets.second());
      require_same_point(first.point, 0, second.point, 0);
      const Integer share = shares.numerator(0, k);
      require(share >= 0, "its share is negative");
      spend(dot_steps(8.0 * (first.rows.size() + second.rows.size()), shares.bits(), 1));
      for (const Indices* rows : {&first.rows, &second.rows}) {
        for (const std::uint32_t row : *rows) {
          loads[row] += share;
          require(loads[row] <= shares.denominator(), "the shares on row ", row, " exceed 1");
        }
      }
      sum += share;
    });
  }
  return fraction(sum, shares.denominator());
}

}  // namespace

std::string check_errors(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "first", "second", "depth", "weights", "bias", "wrong",
                             "conflicts", "shares", "lower"});
  const TwoSets sets(facts, claim);
  sets.require_disjoint();
  const Indices wrong = claim.distinct_list("wrong", facts.points().size());
  require_right_elsewhere(facts, sets, claim, wrong);
  const std::size_t lower = claim.count("lower", 1, facts.points().size());
  require_that(sum_of_shares(sets, claim), Is::above, lower - 1, "the sum of the shares");
  return words(sets.subject(), " overlap: every hyperplane gets at least ", lower, " of their ",
               sets.first().rows.size() + sets.second().rows.size(),
               " points wrong, and one gets at most ", wrong.size(), " wrong.");
}

}  // namespace hullproof_check
