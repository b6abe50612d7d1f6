// How much a node changes between two inputs, for the change of the input (docs/pair-proofs.md).
#pragma once

#include "hullproof/exact/number.hpp"

namespace hullproof {

/// What is measured, and whether its greatest value is in question or its least.
struct ChangeRatio {
  enum class Measure {
    /// ‖Δz‖²/‖Δx‖² in the Euclidean norm.
    euclidean,
    /// ‖Δz‖/‖Δx‖ in the max norm.
    max,
    /// Δz[value]/Δx[input], for two inputs that differ in that one alone.
    slope,
  };

  std::size_t node = 0;
  Measure measure = Measure::euclidean;
  bool is_most = true;
  std::size_t input = 0;
  std::size_t value = 0;

  /// 1 for the greatest, and −1 for the least.
  int sign() const { return is_most ? 1 : -1; }
  /// Whether a sum of squares proves it.
  bool is_quadratic() const {
    return measure == Measure::euclidean || (measure == Measure::max && !is_most);
  }
  /// A distance can shrink across two parts of a region, although it does in neither.
  bool may_split() const { return is_most || measure == Measure::slope; }
};

}  // namespace hullproof
