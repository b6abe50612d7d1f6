// A convex set of inputs: a box, perhaps cut down to the hull of some points widened by a ball.
#pragma once

#include <optional>

#include "pair_ratios.hpp"
#include "points.hpp"

namespace hullproof_check {

/// What the claims about neighbourhoods have in common: the keys `norm`, `range` and `outputs`.
struct Neighbourhoods {
  Neighbourhoods(const Object& claim, const Points& points, std::size_t network_outputs);

  bool euclidean;
  /// Of every coordinate.
  std::optional<Interval> range;
  /// The output that stands for each class.
  Indices outputs;

  /// "in the max norm, within [0, 1]", rounded as in name_box.
  std::string name(bool inwards) const;
  std::string name_outputs(const Points& points) const;
};

struct Region {
  /// The hull of `rows` plus the ball.
  struct Shape {
    const Matrix* points;
    Indices rows;
    Rational radius;
    bool euclidean;
  };

  /// An interval for each input.
  std::vector<Interval> box;
  std::optional<Shape> shape = {};

  /// At most the least value of weights · x on the shape, and that value unless it is irrational.
  Rational least_on_shape(const Matrix& weights) const;
};

/// From the key `box`. Rejects an empty one.
Region read_box(const Object& claim, std::size_t inputs);
/// Rejects a point outside the range, around which the region could be empty.
Region region_around(const Points& points, const Indices& rows, const Rational& radius,
                     const Neighbourhoods& how);
/// Long ends are rounded inwards for a statement about all inputs, and else outwards.
std::string name_box(const Region& region, bool inwards);

}  // namespace hullproof_check
