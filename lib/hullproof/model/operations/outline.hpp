// The corners around the graph of a function of one value, and the lines that a proof takes from
// them (docs/enclosed-nodes.md, "Corners").
#pragma once

#include <array>
#include <cstddef>

namespace hullproof {

/// The lower boundary of the hull of some corners.
class Boundary {
 public:
  struct Corner {
    double t;
    double y;
  };
  struct Line {
    double slope;
    double intercept;
    /// Where it touches the boundary.
    double pivot;
  };

  /// Corners come from left to right.
  void add(Corner corner);
  /// After the last one. `epsilon` is that of the format.
  void finish(double epsilon);

  const Corner* begin() const { return corners_.data(); }
  const Corner* end() const { return corners_.data() + count_; }
  double height(double t) const;
  Line line(double position) const;

  /// At the positions 0, 1/2 and 1.
  std::array<double, 3> slopes;
  /// At the position 1/2.
  Line usual;

 private:
  std::size_t count_ = 0;
  /// A sine has at most three convex arcs, of four parts each, and seven ends of arcs.
  std::array<Corner, 20> corners_;
};

struct Outline {
  /// That of the function, and that of its negative.
  std::array<Boundary, 2> sides;
  /// By side: how far the other side's corners are from it, at most. The convex side of a curve
  /// has 0, since a tangent there can be made to touch at any point.
  std::array<double, 2> gaps = {};
  /// What it was made from: the bounds of the source's value, and of the node's own.
  std::array<double, 4> bounds = {};

  void add_to_both(double t, double y) {
    sides[0].add({t, y});
    sides[1].add({t, -y});
  }
  void finish(double epsilon);
  double gap() const { return gaps[0] > gaps[1] ? gaps[0] : gaps[1]; }
  double left() const { return sides[0].begin()->t; }
  double right() const { return (sides[0].end() - 1)->t; }
};

}  // namespace hullproof
