// The exact linear regions of a network on a plane, and where its answer changes.
#pragma once

#include <optional>

#include "hullproof/model/graph.hpp"
#include "hullproof/report/plot.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// The inputs origin + x · first + y · second.
struct Plane {
  Vector origin;
  Vector first;
  Vector second;
};

struct LinearRegions {
  /// Convex polygons that tile the window. In each, no unit changes sign.
  std::vector<Polyline> cells;
  /// For each output, polygons that tile the area where it is the first largest. A network with one
  /// output counts as having a constant 0 before it.
  std::vector<std::vector<Polyline>> answers;
  /// Segments on which the largest output ties with another.
  std::vector<Polyline> boundary;
  /// The share of the limit on cells or on work that they took, whichever is more.
  double effort = 0;
};

/// Nothing if the window holds more than `most_cells` cells, or as much work. Throws OutOfTime.
std::optional<LinearRegions> linear_regions(const Graph& graph, const Plane& plane,
                                            const Window& window, std::size_t most_cells,
                                            const Budget& budget = {});

}  // namespace hullproof
