// What is known of a ratio over the pairs of inputs of a region.
#pragma once

#include <array>

#include "hullproof/model/change_ratio.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof {

/// No pair passes the bound.
struct PairProof {
  Rational bound;
  RegionProof proof;
  /// Whether the proof uses that the region is a hull of few points.
  bool has_span = false;
  /// Whether it is about all of the region's box.
  bool is_of_box = false;
};

/// Two different inputs, whose ratio reaches this one.
struct PairWitness {
  std::array<RegionPoint, 2> inputs;
  Rational ratio;
};

struct PairFinding {
  std::optional<PairProof> proof = {};
  std::optional<PairWitness> witness = {};
  /// Whether a further search would add nothing.
  bool is_final = false;
};

}  // namespace hullproof
