// What the first layers of a network do to the distances within labelled points.
#pragma once

#include "hullproof/exact/linear_system.hpp"
#include "hullproof/hulls/class_questions.hpp"
#include "hullproof/model/network.hpp"

namespace hullproof {

/// ‖Δz‖²/‖Δx‖² for two rows.
struct PairRatio {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  Rational ratio;
};

/// The extremes over all pairs of distinct points among some rows.
struct Distortion {
  /// All rows, or a seeded sample where all pairs would take more than a few seconds.
  Rows rows;
  PairRatio smallest;
  PairRatio largest;
};

struct Distances {
  /// As a certificate gives it: a node of a graph, or a number of a chain's layers.
  std::size_t depth = 0;
  std::optional<Distortion> distortion;
  std::vector<Finding> margins;
};

/// The dot products of the points' numerators, from which their distances follow.
IntegerMatrix point_products(const Coordinates& points);
/// The weights of the first layers that are not zero: the cost of one image.
std::size_t weights_up_to(const Network& network, std::size_t depth);

}  // namespace hullproof
