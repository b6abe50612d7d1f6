// The rule for regions at a curve or a staircase, from the corners of each value. The operation
// gives them by corners(bounds, v, value), for either kind of bounds, and has the format's ε as
// 2^−`fineness`.
#pragma once

#include "corners.hpp"
#include "enclosed_rule.hpp"

namespace hullproof_check {

inline ShortBall ball_of(std::int64_t steps, const Grid& grid) { return {steps, 0, -grid.bits}; }
/// The least of its numbers times 2^bits, rounded down.
inline Int128 steps_below(const ShortBall& t, long bits) {
  const long exponent = std::clamp<long>(t.exponent() + bits, -200, 200);
  return scaled_down(t.middle() - t.radius(), static_cast<int>(exponent));
}

// c · f(t) = c · slope · t + c · (f(t) − slope · t), and the last factor is extreme at a corner.
template <class Op>
void pull_back_outlined(const Op& op, ExactPass& pass, std::size_t v) {
  for (std::size_t i = 0; i < op.width; ++i) {
    const Rational& c = pass.coefficients[v][i];
    if (c == 0 && !pass.has_change(v, i, i + 1)) continue;
    spend(0x1p18);
    const std::vector<Corner<LongBall>> side = op.corners(pass.bounds, v, i).sides[c < 0 ? 1 : 0];
    const LongBall slope =
        slope_at_position(slopes_of(side, Op::fineness), position_at(pass, v, i));
    std::vector<Rational> intercepts;
    intercepts.reserve(side.size());
    for (const auto& [t, y] : side) intercepts.push_back(lower_end(y - slope * t));
    pass.total += times(abs(c), std::ranges::min(intercepts));
    Rational& passed = pass.coefficients[op.source][i];
    passed += times(abs(c), lower_end(slope));
    pass_change(pass, v, i, passed, {lower_end(side.front().t), upper_end(side.back().t)});
  }
}

/// The corners of one value in steps of the grid.
class GridOutline {
 public:
  /// A slope in the node's unit, and the intercept in steps.
  struct Line {
    std::int64_t slope;
    std::int64_t intercept;
  };

  GridOutline(const Corners<ShortBall>& corners, long fineness, int bits) {
    for (std::size_t s = 0; s < 2; ++s) {
      slopes_[s] = slopes_of(corners.sides[s], fineness);
      for (const ShortBall& slope : slopes_[s]) {
        if (!slope.is_zero()) top = std::max(top, slope.top());
      }
      sides_[s].reserve(corners.sides[s].size());
      for (const auto& [t, y] : corners.sides[s])
        sides_[s].push_back(
            {fitted(steps_below(t, bits), -steps_below(-t, bits)), steps_below(y, bits)});
    }
  }

  Ends span() const { return {sides_[0].front().t.lower, sides_[0].back().t.upper}; }

  /// Below the function, or on side 1 below its negative. The unit is 2^exponent.
  Line line(std::size_t side, int position, int exponent) const {
    const ShortBall wanted = slope_at_position(slopes_[side], position);
    const Int128 slope = std::clamp<Int128>(
        side == 0 ? steps_below(wanted, -exponent) : -steps_below(-wanted, -exponent), -(1 << 30),
        1 << 30);
    Int128 least = grid_limit - 1;
    for (const auto& [t, y] : sides_[side])
      least = std::min(least, y - scaled_up(slope * (slope > 0 ? t.upper : t.lower), exponent));
    return {static_cast<std::int64_t>(slope), fitted(least, least).lower};
  }

  /// Its slopes are below 2 to this power.
  long top = -4000;
  /// The bounds that it was made from: those of the source's value, and of the node's own.
  std::array<std::int64_t, 4> bounds = {};

 private:
  struct Point {
    Ends t;
    Int128 y;
  };

  std::array<std::array<ShortBall, 3>, 2> slopes_;
  std::array<std::vector<Point>, 2> sides_;
};

/// Those of a node, with their lines at the usual position.
struct GridOutlines {
  std::vector<std::shared_ptr<const GridOutline>> all;
  std::vector<std::array<GridOutline::Line, 2>> usual;
  int exponent = 0;

  /// It takes over what has not changed since `earlier`, unless that is null.
  template <class Op>
  GridOutlines(const Op& op, const GridBounds& bounds, std::size_t v, const GridOutlines* earlier) {
    require_room(16.0 * op.width, 1);
    spend(32.0 * op.width);
    long top = -4000;
    for (std::size_t i = 0; i < op.width; ++i) {
      const Ends t = bounds.of(op.source).ends[i];
      const Ends z = bounds.of(v).ends[i];
      const std::array key = {t.lower, t.upper, z.lower, z.upper};
      if (earlier != nullptr && earlier->all[i]->bounds == key) {
        all.push_back(earlier->all[i]);
      } else {
        spend(0x1p13);
        auto own = std::make_shared<GridOutline>(op.corners(bounds, v, i), Op::fineness,
                                                 bounds.grid().bits);
        own->bounds = key;
        all.push_back(std::move(own));
      }
      top = std::max(top, all.back()->top);
    }
    require_on_grid(top < 4000);
    exponent = static_cast<int>(top) - 30;
    for (std::size_t i = 0; i < op.width; ++i) {
      const bool stays =
          earlier != nullptr && earlier->exponent == exponent && earlier->all[i] == all[i];
      usual.push_back(stays ? earlier->usual[i]
                            : std::array{all[i]->line(0, usual_position, exponent),
                                         all[i]->line(1, usual_position, exponent)});
    }
  }
};

template <class Op, std::size_t L>
void pull_back_outlined(const Op& op, GridPass<L>& pass, std::size_t v) {
  const GridBounds& bounds = pass.bounds();
  const auto& outlines = bounds.memo<GridOutlines>(
      v, [&](const GridOutlines* earlier) { return GridOutlines(op, bounds, v, earlier); });
  const Share<L>& c = pass.coefficients(v);
  const std::vector<std::int64_t>& given = pass.given_slopes(v, op.width);
  Share<L>& d = pass.add_share(op.source);
  for (std::size_t l = 0; l < L; ++l) d.exponents[l] = c.exponents[l] + outlines.exponent;
  pass.work += (given.empty() ? 64.0 : 2048.0) * c.size();
  std::array<Int128, L> sums = {};
  for (std::size_t k = 0; k < c.size(); ++k) {
    if (c.values[k].is_zero()) continue;
    const std::uint32_t i = c.unit(k);
    Lanes<L>& passed = d[i];
    const int position = position_at(given, i);
    for (std::size_t l = 0; l < L; ++l) {
      const std::int64_t size = std::abs(c.values[k][l]);
      const std::size_t side = c.values[k][l] < 0 ? 1 : 0;
      const GridOutline::Line line = position == usual_position
                                         ? outlines.usual[i][side]
                                         : outlines.all[i]->line(side, position, outlines.exponent);
      passed[l] = size * line.slope;
      sums[l] += Int128{size} * line.intercept;
    }
  }
  pass.add(sums, c);
  pass_changes(pass, v, op.source,
               [&](std::uint32_t i) { return std::pair(i, outlines.all[i]->span()); });
}

}  // namespace hullproof_check
