// A bound on a convolution's norm from its kernel alone.
#pragma once

#include "hullproof/model/linear_map.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

struct KernelNorm {
  /// At least the square of the norm.
  Rational square;
  std::size_t squarings = 0;
};

/// The best bound that costs the checker at most `steps` products of machine integers, if any does.
/// It keeps the best so far when the budget ends.
std::optional<KernelNorm> bound_kernel_norm(const LinearMap& convolution, double steps,
                                            const Budget& budget = {});

}  // namespace hullproof
