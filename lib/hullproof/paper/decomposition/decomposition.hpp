// Disjoint convex hull decompositions (Definition 1).
#pragma once

#include <optional>

#include "hullproof/hulls/separation.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

/// Throws InputError past the limit on the number of parts.
void require_few_parts(std::size_t count);

struct Part {
  std::uint32_t label = 0;
  Rows rows;
};

/// A hyperplane, and the parts that lie clear of it.
struct Separator {
  Hyperplane hyperplane;
  /// A power of two.
  Rational clearance;
  /// For each part, 1 if the hyperplane is ≥ clearance on all of it, −1 if ≤ −clearance, else 0.
  std::vector<std::int8_t> sides;
};

/// A DCHD, tested in integers.
struct Decomposition {
  /// In the order of their classes.
  std::vector<Part> parts;
  std::vector<Separator> separators;
  /// between[j][i], for i < j of different classes, is a separator with the two on opposite sides.
  std::vector<std::vector<std::uint32_t>> between;

  std::uint32_t separator_of(std::size_t i, std::size_t j) const {
    return i < j ? between[j][i] : between[i][j];
  }
  std::vector<std::size_t> parts_by_class() const;
};

/// Finds hyperplanes for parts that cover the points; nothing if two of different classes overlap.
/// Throws OutOfTime.
std::optional<Decomposition> confirm_parts(const Points& points, std::vector<Part> parts,
                                           const Budget& budget = {});

/// Each class as one part.
std::vector<Part> whole_classes(const Points& points);

}  // namespace hullproof
