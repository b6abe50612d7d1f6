#include "hullproof/model/operations/outline.hpp"

#include <algorithm>
#include <cmath>

namespace hullproof {

void Boundary::add(Corner corner) {
  if (count_ > 0 && corner.t <= corners_[count_ - 1].t) {
    if (corner.y >= corners_[count_ - 1].y) return;
    corner.t = corners_[--count_].t;
  }
  for (; count_ >= 2; --count_) {
    const Corner& a = corners_[count_ - 2];
    const Corner& b = corners_[count_ - 1];
    if ((b.y - a.y) * (corner.t - a.t) < (corner.y - a.y) * (b.t - a.t)) break;
  }
  corners_.at(count_++) = corner;
}

double Boundary::height(double t) const {
  if (count_ == 1) return corners_[0].y;
  const Corner* b = begin() + 1;
  while (b + 1 < end() && b->t < t) ++b;
  const Corner* a = b - 1;
  return a->y + (b->y - a->y) * ((t - a->t) / (b->t - a->t));
}

void Boundary::finish(double epsilon) {
  const double lower = corners_[0].t;
  const double upper = corners_[count_ - 1].t;
  const double h = (upper - lower) / 8;
  const double run = std::max(h, epsilon * (1 + std::abs(lower) + std::abs(upper)));
  for (std::size_t k = 0; k < slopes.size(); ++k) {
    const double start = lower + 3.5 * static_cast<double>(k) * h;
    slopes[k] = (height(start + h) - height(start)) / run;
  }
  usual = line(0.5);
}

Boundary::Line Boundary::line(double position) const {
  const double far = position < 0.5 ? slopes[0] : slopes[2];
  Line found{slopes[1] + std::abs(2 * position - 1) * (far - slopes[1]), NAN, 0};
  for (const auto& [t, y] : *this) {
    if (const double intercept = y - found.slope * t; !(intercept >= found.intercept))
      found = {found.slope, intercept, t};
  }
  return found;
}

void Outline::finish(double epsilon) {
  for (std::size_t k = 0; k < 2; ++k) {
    sides[k].finish(epsilon);
    for (const auto& [t, y] : sides[k])
      gaps[1 - k] = std::max(gaps[1 - k], -sides[1 - k].height(t) - y);
  }
}

}  // namespace hullproof
