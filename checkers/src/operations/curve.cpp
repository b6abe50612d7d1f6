#include "curve.hpp"

#include "core/arcs.hpp"
#include "core/outline_rule.hpp"
#include "core/slope.hpp"
#include "core/stretches.hpp"

namespace hullproof_check {
namespace {

struct CurveFacts {
  std::string_view name;
  /// In hundredths; 0 if there is none.
  int steepest = 0;
  bool is_never_negative = false;
  bool never_falls = false;
};

const CurveFacts& facts_of(Curve::Function f) {
  // In the order of Curve::Function.
  static constexpr std::array<CurveFacts, 15> all = {{
      {"exp", 0, true, true},
      {"log"},
      {"sqrt", 0, true},
      {"reciprocal"},
      {"square", 0, true},
      {"cube"},
      {"sin", 100},
      {"cos", 100},
      {"sigmoid", 25, true, true},
      {"tanh", 100, false, true},
      {"erf", 113, false, true},
      {"softplus", 100, true, true},
      {"elu", 100, false, true},
      {"silu", 110},
      {"gelu", 113},
  }};
  return all.at(static_cast<std::size_t>(f));
}

/// `most` is 4096, in the bounds' unit.
template <class Pair, class Number>
bool is_in_domain(Curve::Function f, const Pair& t, const Number& most) {
  return f == Curve::Function::log          ? t.lower > 0
         : f == Curve::Function::sqrt       ? t.lower >= 0
         : f == Curve::Function::reciprocal ? t.lower > 0 || t.upper < 0
                                            : f != Curve::Function::exp || t.upper <= most;
}
bool is_in_domain(Curve::Function f, const Interval& t) { return is_in_domain(f, t, 4096); }
bool is_in_domain(Curve::Function f, const Ends& t, const Grid& grid) {
  return is_in_domain(f, t, Int128{4096} << std::min(grid.bits, 64));
}

void require_domain(bool holds, Curve::Function f, std::size_t i) {
  require(holds, "the argument of the ", facts_of(f).name, " may leave its domain at value ", i);
}

/// These need no rounding.
Interval power_range(Curve::Function f, const Interval& t) {
  const Rational at_lower = times(t.lower, t.lower);
  const Rational at_upper = times(t.upper, t.upper);
  if (f == Curve::Function::cube) return {times(at_lower, t.lower), times(at_upper, t.upper)};
  return {t.lower < 0 && t.upper > 0 ? Rational(0) : std::min(at_lower, at_upper),
          std::max(at_lower, at_upper)};
}

}  // namespace

Curve::Function Curve::function_named(std::string_view name) {
  for (int k = 0; k <= static_cast<int>(Function::gelu); ++k) {
    if (facts_of(static_cast<Function>(k)).name == name) return static_cast<Function>(k);
  }
  reject("no curve has the name ", quote(name));
}

bool Curve::has_steepest_slope(Function f) { return facts_of(f).steepest > 0; }

Curve Curve::read(const Graph& graph, const Json& value, std::size_t /*version*/) {
  const Object fields(value, {key, "function"});
  const std::size_t read = fields.count(key, 0, graph.size() - 1);
  return {{graph[read].width, read}, function_named(fields.text("function"))};
}

void Curve::require_stretch(const Stretches& known, std::size_t /*v*/,
                            const Rational& bound) const {
  const int steepest = facts_of(function).steepest;
  require(steepest > 0, "the ", facts_of(function).name, " has no steepest slope");
  require_that(fraction(steepest, 100) * known.of(source), Is::at_most, bound,
               "the steepest slope times the source's stretch, and bound");
}

Corners<LongBall> Curve::corners(const ExactBounds& bounds, std::size_t v, std::size_t i) const {
  const Interval& t = bounds.of(source).ends[i];
  if (is_in_domain(function, t))
    return corners_of(function, ball_of(t.lower), ball_of(t.upper), false);
  const Interval& z = bounds.of(v).ends[i];
  Corners<LongBall> box;
  box.add_box(ball_of(t.lower), ball_of(t.upper), ball_of(z.lower), ball_of(z.upper));
  return box;
}

Corners<ShortBall> Curve::corners(const GridBounds& bounds, std::size_t v, std::size_t i) const {
  const auto ball = [&](std::int64_t steps) { return ball_of(steps, bounds.grid()); };
  const Ends t = bounds.of(source).ends[i];
  if (is_in_domain(function, t, bounds.grid()))
    return corners_of(function, ball(t.lower), ball(t.upper), false);
  const Ends z = bounds.of(v).ends[i];
  Corners<ShortBall> box;
  box.add_box(ball(t.lower), ball(t.upper), ball(z.lower), ball(z.upper));
  return box;
}

ExactValues Curve::first_bounds(const ExactBounds& bounds) const {
  ExactValues values;
  for (const Interval& t : bounds.of(source).ends) {
    require_domain(is_in_domain(function, t), function, values.ends.size());
    if (function == Function::square || function == Function::cube) {
      values.ends.push_back(shortened(power_range(function, t)));
      continue;
    }
    spend(0x1p13 + dot_steps(4, bits_of(t.lower) + bits_of(t.upper), 1));
    const Corners<LongBall> all = corners_of(function, ball_of(t.lower), ball_of(t.upper), true);
    const auto lowest = [&](std::size_t side) {
      LongBall least = all.sides[side][0].y;
      for (const auto& corner : std::span(all.sides[side]).subspan(1))
        least = smaller(least, corner.y);
      // A tiny value would have a huge denominator.
      return lower_end(least.top() < -32 ? least.in_units(-32 - LongBall::digits) : least);
    };
    values.ends.push_back(
        {facts_of(function).is_never_negative ? positive_part(lowest(0)) : lowest(0), -lowest(1)});
  }
  return values;
}

void Curve::pull_back(ExactPass& pass, std::size_t v) const { pull_back_outlined(*this, pass, v); }

GridValues Curve::first_bounds(const GridBounds& bounds) const {
  const Grid& grid = bounds.grid();
  GridValues values;
  for (const Ends t : bounds.of(source).ends) {
    require_domain(is_in_domain(function, t, grid), function, values.ends.size());
    spend(0x1p11);
    const auto all = corners_of(function, ball_of(t.lower, grid), ball_of(t.upper, grid), true);
    std::array<Int128, 2> least = {grid_limit, grid_limit};
    for (std::size_t side = 0; side < 2; ++side) {
      for (const auto& corner : all.sides[side])
        least[side] = std::min(least[side], steps_below(corner.y, grid.bits));
    }
    if (facts_of(function).is_never_negative) least[0] = std::max<Int128>(least[0], 0);
    values.ends.push_back(fitted(least[0], -least[1]));
  }
  return values;
}

template <std::size_t L>
void Curve::pull_back(GridPass<L>& pass, std::size_t v) const {
  pull_back_outlined(*this, pass, v);
}
template void Curve::pull_back(GridPass<1>&, std::size_t) const;
template void Curve::pull_back(GridPass<wide>&, std::size_t) const;

Slopes Curve::slopes(const GridBounds& bounds, std::size_t /*v*/,
                     const std::vector<bool>& /*is_loose*/) const {
  const Grid& grid = bounds.grid();
  Slopes all;
  for (std::uint32_t i = 0; i < width; ++i) {
    const Ends t = bounds.of(source).ends[i];
    require_domain(is_in_domain(function, t, grid), function, i);
    spend(0x1p11);
    const auto [least, most] =
        slope_range(function, ball_of(t.lower, grid), ball_of(t.upper, grid));
    Ends ends = fitted(steps_below(least, grid.bits), -steps_below(-most, grid.bits));
    if (facts_of(function).never_falls) ends.lower = std::max<std::int64_t>(ends.lower, 0);
    all.push_back({i, i, i, std::nullopt, ends});
  }
  return all;
}

}  // namespace hullproof_check
