// A few values of a block as a function of a few values of its base, and its linear pieces.
#pragma once

#include "hullproof/model/blocks.hpp"

namespace hullproof {

/// Units on the inputs, and then on the maxima in their order.
struct SmallFunction {
  std::size_t inputs = 0;
  /// Each is the largest of its units.
  std::vector<std::vector<Unit>> maxima = {};
  std::vector<Unit> outputs = {};
};

/// The outputs must depend on no other values of the base than the inputs. Nothing if they go
/// through too many maxima.
std::optional<SmallFunction> function_of(const Graph& graph, const Block& block, const Rows& inputs,
                                         const Rows& outputs);
/// A text that is the same only for equal functions.
std::string signature_of(const SmallFunction& function);

/// For each output, its slopes in the inputs.
using Jacobian = std::vector<Vector>;
/// Of the pieces that have an interior. Nothing if finding them takes too long.
std::optional<std::vector<Jacobian>> jacobians_of(const SmallFunction& function,
                                                  const Budget& budget);

}  // namespace hullproof
