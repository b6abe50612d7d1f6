// From a layer whose WWᵀ is nearly I to one where it is I exactly, with a small change of weights.
#pragma once

#include "hullproof/model/network.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

struct RepairedLayer {
  std::size_t index = 0;
  /// As it was, with both signs of a bidirectional layer written out.
  Layer original;
  /// The units that follow the original ones. No output of a later layer depends on them.
  std::size_t added = 0;
  /// At least the Frobenius norm of the change in the original units' weights.
  Rational change;
};

struct Repair {
  Network network;
  /// The layers that now have WWᵀ = I, in order.
  std::vector<RepairedLayer> layers;
};

/// Repairs each layer before the read-out whose ‖WWᵀ − I‖²_F is at most `tolerance`, which is below
/// 1; with fewer units than inputs, its ‖WᵀW − I‖²_F. Activations and biases stay.
/// A layer with at least as many units as inputs keeps its width, in long fractions, unless `bits`
/// is given or those would be too long. Any other gains units, and its weights are multiples of
/// 2^−bits, by default 2^−53. Throws InputError if no layer is within the tolerance, and OutOfTime.
Repair repair_orthogonality(const Network& network, const Rational& tolerance,
                            std::optional<int> bits, const Budget& budget = {});

}  // namespace hullproof
