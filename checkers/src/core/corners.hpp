// Points whose hull holds the graph of a function of one value, and the slopes that a proof takes
// from them (docs/enclosed-nodes.md, "Corners").
#pragma once

#include <array>
#include <vector>

#include "ball.hpp"

namespace hullproof_check {

/// One point that lies within both balls.
template <class Real>
struct Corner {
  Real t;
  Real y;
};

/// The lower corners of the function, and those of its negative. Each goes from left to right.
template <class Real>
struct Corners {
  std::array<std::vector<Corner<Real>>, 2> sides;

  void add_to_both(const Real& t, const Real& y) {
    sides[0].push_back({t, y});
    sides[1].push_back({t, -y});
  }
  void add_box(const Real& left, const Real& right, const Real& least, const Real& most) {
    for (const Real& t : {left, right}) {
      sides[0].push_back({t, least});
      sides[1].push_back({t, -most});
    }
  }
};

/// At the positions 0, 1/2 and 1, with the format's ε = 2^−`fineness`. Any slope is sound, so this
/// works with the balls' middles.
template <class Real>
std::array<Real, 3> slopes_of(const std::vector<Corner<Real>>& side, long fineness) {
  std::vector<Corner<Real>> hull;
  hull.reserve(side.size());
  for (const auto& [t, y] : side) {
    Corner<Real> next{t.centre(), y.centre()};
    if (!hull.empty() && (next.t - hull.back().t).middle() <= 0) {
      if ((next.y - hull.back().y).middle() >= 0) continue;
      next.t = hull.back().t;
      hull.pop_back();
    }
    for (; hull.size() >= 2; hull.pop_back()) {
      const Corner<Real>& a = hull[hull.size() - 2];
      const Corner<Real>& b = hull.back();
      if (((b.y - a.y) * (next.t - a.t) - (next.y - a.y) * (b.t - a.t)).middle() < 0) break;
    }
    hull.push_back(std::move(next));
  }
  std::array<Real, 3> slopes;
  if (hull.size() == 1) return slopes;
  const auto height = [&](const Real& t) {
    std::size_t k = 1;
    while (k + 1 < hull.size() && (hull[k].t - t).middle() < 0) ++k;
    const Corner<Real>& a = hull[k - 1];
    return a.y + (hull[k].y - a.y) * (t - a.t) / (hull[k].t - a.t).centre();
  };
  const Real& l = hull.front().t;
  const Real& u = hull.back().t;
  const Real h = (u - l).doubled(-3);
  const Real least_run = (larger(l, -l) + larger(u, -u) + 1).doubled(-fineness);
  const Real per_run = larger(h, least_run).centre().inverse();
  for (int k = 0; k < 3; ++k) {
    const Real start = l + (h * (7 * k)).doubled(-1);
    slopes[k] = ((height(start + h) - height(start)) * per_run).centre();
  }
  return slopes;
}

/// The position is a multiple of 1/64.
template <class Real>
Real slope_at_position(const std::array<Real, 3>& slopes, int position) {
  const Real& far = slopes[position < 32 ? 0 : 2];
  return (slopes[1] + ((far - slopes[1]) * std::abs(position - 32)).doubled(-5)).centre();
}

}  // namespace hullproof_check
