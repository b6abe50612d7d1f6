// The rectifier networks of Theorems 2 to 6, from a DCHD. Each read-out has one unit a class, which
// is at least 1/2 on the hulls of that class's parts and at most −1/2 on those of all other parts.
#pragma once

#include "hullproof/model/network.hpp"
#include "hullproof/paper/decomposition/decomposition.hpp"

namespace hullproof {

/// Theorems 2 and 5. Every class is a single part, or there are two classes and one is.
Network one_layer_cascade(const Decomposition& decomposition);

/// Theorems 4 and 6, for any DCHD.
Network two_layer_cascade(const Decomposition& decomposition);

/// Theorem 3, for two classes: one layer, after which one class is a single part.
struct Unfolding {
  Network network;
  /// Of the images.
  Decomposition decomposition;
};

Unfolding unfold(const Decomposition& decomposition);

Unit unit_of(const Hyperplane& hyperplane);

}  // namespace hullproof
