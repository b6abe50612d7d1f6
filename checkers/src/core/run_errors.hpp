// How far every float run of a graph can be from its exact values (docs/certificate.md).
#pragma once

#include "floats.hpp"

namespace hullproof_check {

/// Units whose errors are followed back through the signed weights, as far as the node `from`.
struct Tightening {
  std::size_t node;
  std::size_t from;
  Indices units;
};

/// Numbers of at most 52 bits, times 2^exponent. So 2²² products of two of them fit in 128 bits.
struct Words {
  std::vector<std::int64_t> cells;
  long exponent = 0;
};

class RunErrors {
 public:
  RunErrors(const Graph& graph, Floats floats);

  /// A bound for each output, from the exact values of every node at one input. `tightenings` are
  /// in increasing order of node. Nothing if a run may overflow.
  std::optional<std::vector<Rational>> at(const std::vector<Matrix>& values,
                                          const std::vector<Tightening>& tightenings) const;
  /// The same for all inputs whose magnitudes are at most those of one row.
  std::optional<std::vector<Rational>> within(const Matrix& magnitudes) const {
    return at({magnitudes}, {});
  }

 private:
  class Pass;

  const Graph& graph_;
  Floats floats_;
  /// By node and operand, rounded away from 0.
  std::vector<std::vector<Words>> weights_;
};

}  // namespace hullproof_check
