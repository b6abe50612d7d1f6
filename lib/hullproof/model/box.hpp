#pragma once

#include "hullproof/model/coordinates.hpp"

namespace hullproof {

/// The points with least[j] ≤ x[j] ≤ most[j].
struct Box {
  Vector least;
  Vector most;

  bool contains(const Vector& point) const;
  /// The nearest point of the box to each point.
  Coordinates clip(const Coordinates& points) const;

  bool operator==(const Box&) const = default;
};

}  // namespace hullproof
