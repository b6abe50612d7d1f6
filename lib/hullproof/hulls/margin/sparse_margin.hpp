#pragma once

#include "hullproof/hulls/margin/margin.hpp"

namespace hullproof {

/// `margin` for a sparse cloud. Its bounds also stay apart if the nearest points need so many rows
/// and columns that they cannot be solved for in full.
Margin sparse_margin(const Sides& sides, const Hyperplane& separator, const Budget& budget);

}  // namespace hullproof
