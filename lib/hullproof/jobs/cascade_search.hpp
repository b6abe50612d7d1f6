// Which search `prove` runs, by its options.
#pragma once

#include "hullproof/jobs/prove.hpp"

namespace hullproof {

/// The members are those of ProveResult.
struct FoundCascade {
  Proof proof = {};
  std::optional<OrthogonalCascade> cascade = {};
  std::optional<ClassDistances> distances = {};
  std::optional<Rational> radius = {};
  /// Those on whose hulls the network is to be certified.
  std::vector<Part> parts = {};

  /// Null if there is none.
  const Network* network() const {
    return cascade ? &cascade->network : proof.network ? &*proof.network : nullptr;
  }
};

/// Throws InputError for options that exclude each other.
void require_consistent(const ProveJob& job);
FoundCascade search_cascade(const ProveJob& job, const Points& points, const Budget& budget);

}  // namespace hullproof
