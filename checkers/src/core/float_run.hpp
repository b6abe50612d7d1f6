// One run of a graph in floats, which the model of floats.hpp allows.
#pragma once

#include "floats.hpp"

namespace hullproof_check {

struct FloatRun {
  const Floats& floats;
  const std::vector<Rational>& input;
  /// Of the nodes so far.
  std::vector<std::vector<Rational>> values = {};
};

/// Ties go to even. Rejects an overflow.
Rational nearest_float(const Rational& x, const Floats& floats);

/// The outputs of the run that rounds each input, weight, product and partial sum to the nearest
/// float, ties to even. It adds the products in the order of the operands and their columns, and
/// the bias last. A node with no roundings is exact, and one that rounds once has only its sum
/// rounded. Rejects a run that overflows, and a graph with doubts.
std::vector<Rational> run_in_floats(const Graph& graph, const std::vector<Rational>& input,
                                    const Floats& floats);

}  // namespace hullproof_check
