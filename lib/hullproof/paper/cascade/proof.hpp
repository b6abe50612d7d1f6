// The main job: from labelled points to a network that makes their classes linearly separable.
#pragma once

#include "hullproof/model/network.hpp"
#include "hullproof/paper/decomposition/structure.hpp"

namespace hullproof {

struct ProofOptions {
  /// From 2 to 6; without it, the simplest statement that applies.
  std::optional<int> theorem;
  /// Scales how long the search for fewer parts goes on.
  double effort = 1;
};

struct Proof {
  enum class Verdict { separated, not_disjoint, hypothesis_fails, undecided };

  Verdict verdict = Verdict::undecided;
  /// The theorem that is proved, or whose hypothesis fails; none for classes that need no layer.
  std::optional<int> theorem;
  Structure structure;
  /// Rectifier layers and a read-out; for Theorem 3, one layer alone.
  std::optional<Network> network;
  /// Theorem 3's DCHD of the images.
  std::optional<Decomposition> images;
};

/// "separated", "not-disjoint", "hypothesis-fails" or "undecided".
const char* verdict_name(Proof::Verdict verdict);

/// Throws InputError for a theorem about two classes where there are more.
Proof prove(const Points& points, const ProofOptions& options = {}, const Budget& budget = {});

}  // namespace hullproof
