// Lemma 12, and with it Theorem 11: any separating cascade can be made orthogonal and
// bidirectional.
#pragma once

#include "hullproof/distances/points/distances.hpp"
#include "hullproof/paper/cascade/proof.hpp"

namespace hullproof {

struct OrthogonalCascade {
  /// Bidirectional layers with WWᵀ = I, then a read-out that classifies the points.
  Network network;
  /// The significant bits of its numbers: 24 for float32, 53 for float64, or more.
  int bits = 0;
  /// At the last hidden layer. What the budget did not reach is missing.
  Distances distances;

  std::size_t depth() const { return network.layers.size() - 1; }
  /// Sets `distances`.
  void measure(const Points& points, const Budget& budget);
  /// All real inputs keep between this share of their squared distance and all of it.
  Rational lower_bound() const { return power_of_two(-static_cast<long>(depth())); }
};

/// `classifier` has rectifier layers, or none, and a linear read-out whose unit k is the largest on
/// class k; else this throws InputError. For two classes, one unit that is positive on the second
/// alone will do. Unless unit k is also the only positive one on class k, three classes or more
/// take one more layer. Throws OutOfTime.
///
/// With `parts`, the classifier is a cascade on their fences. The result then has so many bits that
/// it stays right on the whole hull of each, as intervals show.
OrthogonalCascade orthogonalize(const Network& classifier, const Points& points,
                                const Budget& budget = {}, const std::vector<Part>& parts = {});

/// For a proof's network; nothing if it has none. If the budget ends, the proof becomes undecided.
std::optional<OrthogonalCascade> orthogonalize(Proof& proof, const Points& points,
                                               const Budget& budget = {},
                                               const std::vector<Part>& parts = {});

}  // namespace hullproof
