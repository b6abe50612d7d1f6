// Whether a classifier can be stored in floats, and whether a float run keeps its classes.
#pragma once

#include <optional>

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/network.hpp"
#include "hullproof/model/points.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Whether every weight and bias is a float of that precision. A leaky slope must be a float32.
bool is_representable(const Network& network, Precision precision);

/// The points at which the output of their class does not lead all others by more than the
/// rounding bound. At every other point, any run in that precision gives the right class.
/// The network has one output a class. Points that the budget does not reach count among them.
Rows unsafe_points(const Network& network, const Points& points, Precision precision,
                   const Budget& budget = {});

struct PrecisionChoice {
  Precision precision;
  /// As from unsafe_points; nothing unless the network has one output for each class of the points.
  std::optional<Rows> unsafe;
};

/// Of the precisions that hold the network exactly, the narrowest with the fewest unsafe points.
/// `points` may be null.
std::optional<PrecisionChoice> choose_precision(
    const Network& network, const Points* points,
    const std::vector<Precision>& candidates = {Precision::float32, Precision::float64},
    const Budget& budget = {});

}  // namespace hullproof
