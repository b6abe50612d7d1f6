#include "staircase.hpp"

#include "core/outline_rule.hpp"
#include "core/slope.hpp"

namespace hullproof_check {
namespace {

using Stairs = Staircase::Function;

/// The level at numerator/denominator.
template <class Int>
Int level_at(Stairs f, const Int& numerator, const Int& denominator) {
  if (f == Stairs::step || f == Stairs::sign)
    return numerator > 0 ? 1 : numerator < 0 && f == Stairs::sign ? -1 : 0;
  Int whole = numerator / denominator;
  if (whole * denominator > numerator) whole -= 1;
  const Int past_half = 2 * (numerator - whole * denominator) - denominator;
  if (f == Stairs::round && (past_half > 0 || (past_half == 0 && whole % 2 != 0))) whole += 1;
  return whole;
}
Integer level_at(Stairs f, const Rational& t) {
  spend(dot_steps(8, bits_of(t), bits_of(t)));
  return level_at(f, t.get_num(), t.get_den());
}
/// On a grid of 64 bits and on any finer one, all numbers lie between −1/2 and 1/2.
Int128 level_on(const Grid& grid, Stairs f, std::int64_t steps) {
  return level_at<Int128>(f, steps, Int128{1} << std::min(grid.bits, 64));
}

/// The treads between the second level and the last but one lie in the hull of those two.
/// level(f, t) and ball(t) are for the numbers of the bounds t and z.
template <class Real, class Pair, class Level, class ToBall>
Corners<Real> tread_corners(Stairs f, const Pair& t, const Pair& z, const Level& level,
                            const ToBall& ball) {
  using Int = typename Real::Whole;
  const Int a = std::max<Int>(level(f, t.lower), -level(Stairs::floor, -z.lower));
  const Int b = std::max<Int>(a, std::min<Int>(level(f, t.upper), level(Stairs::floor, z.upper)));
  const Real l = ball(t.lower);
  const Real u = ball(t.upper);
  Corners<Real> corners;
  for (Int k = a; k <= b; k = k > a && k < b - 1 ? Int(b - 1) : Int(k + 1)) {
    const Real y(k, 0, 0);
    Real from = k > 0 || (k == 0 && f == Stairs::sign) ? 0 : l;
    Real to = k > 0 ? u : 0;
    if (f == Stairs::floor || f == Stairs::round) {
      from = f == Stairs::round ? y - Real(1, 0, -1) : y;
      to = from + 1;
    }
    for (const Real& end : {from, to}) corners.add_to_both(held(end, l, u), y);
  }
  return corners;
}

}  // namespace

Staircase Staircase::read(const Graph& graph, const Json& value, std::size_t /*version*/) {
  static constexpr std::array<std::string_view, 4> names = {"floor", "round", "step", "sign"};
  const Object fields(value, {key, "function"});
  const std::size_t read = fields.count(key, 0, graph.size() - 1);
  const auto* const name = std::ranges::find(names, fields.text("function"));
  if (name == names.end()) reject("no staircase has the name ", quote(fields.text("function")));
  return {{graph[read].width, read}, static_cast<Function>(name - names.begin())};
}

Corners<LongBall> Staircase::corners(const ExactBounds& bounds, std::size_t v,
                                     std::size_t i) const {
  return tread_corners<LongBall>(
      function, bounds.of(source).ends[i], bounds.of(v).ends[i],
      [](Function f, const Rational& t) { return level_at(f, t); },
      [](const Rational& t) { return ball_of(t); });
}

Corners<ShortBall> Staircase::corners(const GridBounds& bounds, std::size_t v,
                                      std::size_t i) const {
  return tread_corners<ShortBall>(
      function, bounds.of(source).ends[i], bounds.of(v).ends[i],
      [&](Function f, std::int64_t t) { return level_on(bounds.grid(), f, t); },
      [&](std::int64_t t) { return ball_of(t, bounds.grid()); });
}

ExactValues Staircase::first_bounds(const ExactBounds& bounds) const {
  ExactValues values;
  for (const auto& [lower, upper] : bounds.of(source).ends)
    values.ends.push_back({level_at(function, lower), level_at(function, upper)});
  return values;
}

void Staircase::pull_back(ExactPass& pass, std::size_t v) const {
  pull_back_outlined(*this, pass, v);
}

GridValues Staircase::first_bounds(const GridBounds& bounds) const {
  const auto steps = [&](std::int64_t t) {
    return scaled_down(level_on(bounds.grid(), function, t), bounds.grid().bits);
  };
  spend(64.0 * width);
  GridValues values;
  for (const auto& [lower, upper] : bounds.of(source).ends)
    values.ends.push_back(fitted(steps(lower), steps(upper)));
  return values;
}

template <std::size_t L>
void Staircase::pull_back(GridPass<L>& pass, std::size_t v) const {
  pull_back_outlined(*this, pass, v);
}
template void Staircase::pull_back(GridPass<1>&, std::size_t) const;
template void Staircase::pull_back(GridPass<wide>&, std::size_t) const;

Slopes Staircase::slopes(const GridBounds& bounds, std::size_t /*v*/,
                         const std::vector<bool>& /*is_loose*/) const {
  Slopes all;
  for (std::uint32_t i = 0; i < width; ++i) {
    const auto [lower, upper] = bounds.of(source).ends[i];
    require(level_on(bounds.grid(), function, lower) == level_on(bounds.grid(), function, upper),
            "value ", i, " may jump");
    all.push_back({i, i, i, std::nullopt, {0, 0}});
  }
  return all;
}

}  // namespace hullproof_check
