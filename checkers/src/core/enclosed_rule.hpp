// The parts of the rule for regions that all enclosed nodes share.
#pragma once

#include "ball.hpp"
#include "exact_bounds.hpp"
#include "grid_pass.hpp"

namespace hullproof_check {

/// In 64ths, at a place for which the step gives none.
constexpr int usual_position = slope_steps / 2;

inline int position_at(const ExactPass& pass, std::size_t v, std::size_t place) {
  const std::optional<Rational> given = pass.slope(v, place);
  return given ? static_cast<int>(Integer(*given * slope_steps).get_si()) : usual_position;
}
/// From GridPass::given_slopes.
inline int position_at(const std::vector<std::int64_t>& given, std::size_t place) {
  if (given.empty() || given[place] < 0) return usual_position;
  return static_cast<int>(given[place] * slope_steps >> 30);
}

/// Rounds a long bound outwards, so that no chain of products makes huge fractions.
inline Interval shortened(Interval bounds) {
  const LongBall blur(0, 1, -LongBall::digits);
  if (bits_of(bounds.lower) > 512) bounds.lower = lower_end(ball_of(bounds.lower) + blur);
  if (bits_of(bounds.upper) > 512) bounds.upper = upper_end(ball_of(bounds.upper) + blur);
  require_room(1 << 12, bits_of(bounds.lower) + bits_of(bounds.upper));
  return bounds;
}

/// Passes the step's change at a place on to a value of the source, which has these bounds.
inline void pass_change(ExactPass& pass, std::size_t v, std::size_t place, Rational& coefficient,
                        const Interval& t) {
  const Rational amount = pass.changed(v, place, 0);
  coefficient += amount;
  pass.total += least_product(-amount, t);
}

/// The same for all changes at a node. read(place) gives the value and its bounds.
template <std::size_t L, class Read>
void pass_changes(GridPass<L>& pass, std::size_t v, std::size_t source, const Read& read) {
  const std::vector<GridChange> changes = pass.changes_at(v);
  if (changes.empty()) return;
  Share<L>& d = pass.add_share(source);
  d.exponents = pass.coefficients(v).exponents;
  std::array<Int128, L> sums = {};
  for (const GridChange& change : changes) {
    const auto [j, t] = read(change.place);
    d[j][0] += change.amount;
    sums[0] -= Int128{change.amount} * (change.amount > 0 ? t.upper : t.lower);
  }
  pass.add(sums, d);
}

}  // namespace hullproof_check
