// Products of integer weights with the coefficients of several forms at once. Coefficients have
// magnitudes that sum to less than 2^31 in each lane, so no sum passes 2^61.
#pragma once

#include <array>

#include "grid.hpp"

namespace hullproof_check {

/// One coefficient of each of L forms.
template <std::size_t L>
using Lanes = std::array<std::int64_t, L>;
constexpr std::size_t wide = 8;

/// Writes dᵀA to `sums`, which is 0 at first. Only `rows` of d count, and only `columns` of the
/// result need be right. Returns the number of products in a lane.
template <std::size_t L>
std::size_t transposed_product(const GridOperand& a, const std::vector<Lanes<L>>& d,
                               const Indices& rows, const Indices& columns,
                               std::vector<Lanes<L>>& sums);

}  // namespace hullproof_check
