// A convex set of inputs: a box, perhaps cut down to the hull of some points widened by a ball.
#pragma once

#include <optional>

#include "pair_ratios.hpp"
#include "points.hpp"

namespace hullproof_check {

/// How the regions around some points are measured: the keys `norm`, `range`, `ranges` and
/// `scales`.
struct Surroundings {
  Surroundings(const Object& fields, const Points& points, std::size_t version);

  bool euclidean;
  /// One for every coordinate, one for each, or none.
  std::vector<Interval> ranges;
  /// The unit of distance in each coordinate; empty if all are 1.
  std::vector<Rational> scales;

  const Interval* range_of(std::size_t j) const {
    return ranges.empty() ? nullptr : &ranges[ranges.size() == 1 ? 0 : j];
  }
  Rational scaled(const Rational& radius, std::size_t j) const {
    return scales.empty() ? radius : times(radius, scales[j]);
  }
  /// For two rows. It tests the ranges too.
  void require_near(const Matrix& x, const Matrix& centre, const Rational& radius) const;
  /// "in the max norm, with coordinates from 0 to 1", rounded as in name_box.
  std::string name(bool inwards) const;
};

/// What the claims `robust` and `broken` have in common.
struct Neighbourhoods : Surroundings {
  Neighbourhoods(const Object& claim, const Points& points, std::size_t network_outputs,
                 std::size_t version);

  /// The output that stands for each class.
  Indices outputs;

  std::string name_outputs(const Points& points) const;
};

struct Region {
  /// The hull of `rows` plus the ball.
  struct Shape {
    const Matrix* points;
    Indices rows;
    Rational radius;
    bool euclidean;
    std::vector<Rational> scales;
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
                     const Surroundings& how);
/// Long ends are rounded inwards for a statement about all inputs, and else outwards.
std::string name_box(const Region& region, bool inwards);

}  // namespace hullproof_check
