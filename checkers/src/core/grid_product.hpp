// The product of some forms' coefficients with the rounded weights of an operand.
#pragma once

#include "grid.hpp"
#include "share.hpp"

namespace hullproof_check {

/// Writes cᵀA to `sums`, which is 0 at first, and leaves out the columns whose value in `x` is 0
/// throughout. Returns the work in a lane, in products.
template <std::size_t L>
std::size_t transposed_product(const GridOperand& a, const Share<L>& c, const std::vector<Ends>& x,
                               Share<L>& sums);

}  // namespace hullproof_check
