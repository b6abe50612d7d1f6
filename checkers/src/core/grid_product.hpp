// The product of some forms' coefficients with the rounded weights of an operand.
#pragma once

#include <span>

#include "grid.hpp"
#include "share.hpp"

namespace hullproof_check {

/// For each column, 1 if it needs a coefficient and else 0.
using Live = std::span<const std::uint8_t>;

/// Writes cᵀA at the live columns to `sums`, which is 0 at first. Returns the work in a lane, in
/// products.
template <std::size_t L>
std::size_t transposed_product(const GridOperand& a, const Share<L>& c, Live live, Share<L>& sums);

}  // namespace hullproof_check
