// A graph made ready for exact evaluation.
#pragma once

#include <optional>

#include "graph.hpp"

namespace hullproof_check {

/// A node made ready for inputs over a known denominator. The numerator of units[k] is offsets[k]
/// plus, for each operand, its scale times its product.
struct Stage {
  const Node* node;
  Indices units = {};
  std::vector<Integer> offsets = {};
  std::vector<Integer> scales = {};
  Integer denominator = 1;
  std::size_t bits = 0;
  std::size_t readers = 0;
  /// Its one reader is a rectifier, so that negative values need never be stored.
  bool only_rectified = false;
};

/// The last stage's numerators for these rows of the inputs, by machine integers alone. Stage k is
/// node `from` + k. Nothing if a value might not fit, or if units have so many weights that a call
/// for each costs little.
std::optional<std::vector<Entries>> evaluate_narrow(const std::vector<Stage>& stages,
                                                    std::size_t from, const Matrix& inputs,
                                                    const Indices& rows);

}  // namespace hullproof_check
