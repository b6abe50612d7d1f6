// What the first layers of a network do to the distances within labelled points.
#pragma once

#include "hullproof/exact/linear_system.hpp"
#include "hullproof/model/network.hpp"
#include "hullproof/separation/class_questions.hpp"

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

/// Nothing if the points are all the same. Throws OutOfTime.
std::optional<Distortion> distortion(const Network& network, std::size_t depth,
                                     const Coordinates& points, const Budget& budget = {});

/// Each class against the rest, or the one pair, on the images under `depth` layers, with margins.
/// Where the images are too large for the exact margin and a later layer reads only some of their
/// coordinates, the bounds are within 1% of each other, unless that takes over a gigabyte of floats
/// or the band is too thin for them. It is then the widest in the coordinates that are read.
std::vector<Finding> image_margins(const Network& network, std::size_t depth, const Points& points,
                                   const Budget& budget = {});

struct Distances {
  std::size_t depth = 0;
  std::optional<Distortion> distortion;
  std::vector<Finding> margins;
};

/// Keeps what it has when the budget ends.
Distances measure_distances(const Network& network, std::size_t depth, const Points& points,
                            bool with_margins, const Budget& budget = {});

/// The dot products of the points' numerators, from which their distances follow.
IntegerMatrix point_products(const Coordinates& points);
/// The weights of the first layers that are not zero: the cost of one image.
std::size_t weights_up_to(const Network& network, std::size_t depth);

}  // namespace hullproof
