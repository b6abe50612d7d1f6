// How far a float run of a network can be from the real function, in any order of summation.
#pragma once

#include <optional>

#include "hullproof/exact/precision.hpp"
#include "hullproof/rounding/float_program.hpp"

namespace hullproof {

struct BoundedOutputs {
  Vector exact;
  /// For each output, the largest error of a run that rounds to nearest in the given precision or
  /// a wider one, with or without fused steps and subnormal numbers. Nothing if a run may overflow.
  std::optional<Vector> error;
};

class ErrorBound {
 public:
  ErrorBound(const FloatProgram& program, Precision precision);
  ~ErrorBound();

  /// A run may round the inputs first. Safe to call from several threads.
  BoundedOutputs at(const Coordinates& inputs, std::size_t row) const;

 private:
  struct Stage;
  class Pass;

  std::vector<Stage> stages_;
  Precision precision_;
};

}  // namespace hullproof
