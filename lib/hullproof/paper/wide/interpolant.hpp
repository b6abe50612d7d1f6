// A guess at the classes between the points: the interpolant of their signs by the kernel
// exp(−‖x − y‖₁/h), in standardised columns. It heeds a short column as much as a long one.
#pragma once

#include <optional>

#include "hullproof/paper/wide/trainee.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

struct GuessedInputs {
  Floats inputs;
  /// For each output, its lead over the others. That is about 1 on its class and −1 on the rest.
  Floats leads;
};

/// Random inputs among neighbouring points, which are centred. `signs` has a row for each output.
/// Nothing unless the interpolant predicts more points from the others than the nearest neighbour
/// does. The time grows with the cube of the points. Throws OutOfTime.
std::optional<GuessedInputs> guess_between(const Floats& points, const Floats& signs,
                                           const Budget& budget);

}  // namespace hullproof
