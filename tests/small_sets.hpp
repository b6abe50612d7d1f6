// Small degenerate point sets, and plain references that share nothing with the search.
#pragma once

#include <rapidcheck.h>

#include <algorithm>
#include <set>

#include "hullproof/model/points.hpp"

namespace hullproof::testing {

inline int pick(int least, int most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

/// Points of a small grid, sent through a random linear map of any rank: so they repeat, lie on
/// lines and planes, and have constant columns. Offsets and units go beyond what a double holds.
inline std::vector<Vector> degenerate_rows(int count, int most_dimensions) {
  const int n = pick(1, most_dimensions);
  std::vector<Vector> map(pick(1, n), Vector(n));
  for (Vector& row : map) {
    for (Rational& entry : row) entry = pick(-2, 2);
  }
  const Rational unit = power_of_two(-70 * pick(0, 1)) / pick(1, 3);
  const Rational offset = power_of_two(60) * pick(0, 1);
  std::vector<Vector> rows(count, Vector(n, offset));
  for (Vector& row : rows) {
    for (const Vector& direction : map) {
      const Rational step = unit * pick(-2, 2);
      for (int j = 0; j < n; ++j) row[j] += step * direction[j];
    }
    if (pick(0, 9) == 0) row[0] += unit * power_of_two(-60);
  }
  return rows;
}

/// Distinct points, labelled so that each of the classes occurs.
inline Points disjoint_points(int count, int most_dimensions, int classes) {
  const std::vector<Vector> drawn = degenerate_rows(count, most_dimensions);
  std::vector<Vector> rows;
  std::vector<std::string> labels;
  for (const Vector& row : drawn) {
    if (std::ranges::count(rows, row) > 0) continue;
    labels.push_back(
        std::to_string(std::ssize(rows) < classes ? rows.size() : pick(0, classes - 1)));
    rows.push_back(row);
  }
  RC_PRE(std::ssize(rows) >= classes);
  return {rows, labels};
}

/// Fourier–Motzkin elimination on w · (a − b) > 0 for all a of the first set and b of the second.
inline bool separable_by_elimination(const Coordinates& points, const Rows& first,
                                     const Rows& second) {
  std::set<Vector> constraints;
  for (const std::uint32_t a : first) {
    for (const std::uint32_t b : second) {
      Vector difference = points.point(a);
      for (std::size_t j = 0; j < difference.size(); ++j) difference[j] -= points.point(b)[j];
      constraints.insert(difference);
    }
  }
  for (std::size_t j = 0; j + 1 < points.dimensions(); ++j) {
    std::set<Vector> next;
    for (const Vector& upper : constraints) {
      if (upper[j] == 0) next.insert(upper);
      for (const Vector& lower : constraints) {
        if (upper[j] <= 0 || lower[j] >= 0) continue;
        Vector sum(upper.size());
        for (std::size_t k = 0; k < sum.size(); ++k)
          sum[k] = upper[k] / upper[j] - lower[k] / lower[j];
        next.insert(sum);
      }
    }
    constraints = next;
  }
  std::set<int> signs;
  for (const Vector& constraint : constraints) signs.insert(sgn(constraint.back()));
  return signs.size() <= 1 && !signs.contains(0);
}

}  // namespace hullproof::testing
