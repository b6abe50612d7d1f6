// An upper bound on a network's Lipschitz constant: the `lipschitz` claim of docs/certificate.md.
#pragma once

#include "hullproof/distances/audit/semidefinite.hpp"

namespace hullproof {

struct LipschitzStep {
  /// On the layer's outputs.
  ScaledMatrix metric;
  /// Empty for a linear layer.
  Vector multipliers;
  SemidefiniteWitness witness;
};

struct LipschitzProof {
  Rational bound;
  std::vector<LipschitzStep> steps;
};

/// A step's matrix has a row for each input and output of its layer.
constexpr std::size_t max_lipschitz_step = 2500;

/// Nothing if no squared bound below `to_beat` is found, or a layer is past the size above.
/// Throws OutOfTime.
std::optional<LipschitzProof> bound_lipschitz(const Network& network, const Rational& to_beat,
                                              Budget budget = {});

}  // namespace hullproof
