// Turns an input that floats propose into one that is exactly in the region and meets a case.
#pragma once

#include "hullproof/engine/float_problem.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof {

/// With a weight for each point.
Vector mean_of(const Coordinates& points, const Vector& weights);
/// Multiples of 2^−30 with the sum 1.
Vector convex_weights(std::span<const double> proposed);
/// For weights whose sum is 1.
bool lies_in(const Region& region, const RegionPoint& point);

/// The input as it is. It must lie in the region. With a precision, a float run is tried too.
std::optional<Witness> witness_at(const FloatProblem& problem, Vector input, Vector hull_weights);

/// A nearby point of the region, in float32 wherever the region has room for one. `hull_weights`
/// has one for each point of the region's hull, or none if that has under two.
std::optional<RegionPoint> point_near(const FloatProblem& problem, std::span<const double> input,
                                      std::span<const double> hull_weights = {});
/// That point, if it meets a case.
std::optional<Witness> witness_near(const FloatProblem& problem, std::span<const double> input,
                                    std::span<const double> hull_weights = {});

}  // namespace hullproof
