#pragma once

#include "hullproof/model/coordinates.hpp"

namespace hullproof {

inline bool has_hull_vertices(std::size_t dimensions) { return dimensions <= 3; }

/// The rows that are vertices of the exact hull of these rows, each point once. In the plane they
/// run counterclockwise; otherwise they are in increasing order.
Rows hull_vertices(const Coordinates& coordinates, const Rows& rows);

}  // namespace hullproof
