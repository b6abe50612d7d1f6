// The inner loops of the rule for regions, on the coefficients of several forms at once. Those that
// multiply need coefficients whose magnitudes sum to less than 2^31 in each lane.
#pragma once

#include <span>

#include "grid.hpp"
#include "share.hpp"

namespace hullproof_check {

/// The sum of the magnitudes in each lane.
template <std::size_t L>
std::array<Int128, L> norms_of(const Share<L>& share);

/// Writes each value as the nearest multiple of the new power of two, halves upwards.
template <std::size_t L>
void rescale(Share<L>& share, const std::array<int, L>& exponents);

/// The least that Σ c[k] · x[k] can be, for x within these ends, which are below 3 · 2^61.
template <std::size_t L>
std::array<Int128, L> least_sums(const std::vector<Lanes<L>>& c, const std::vector<Ends>& x);

/// Some coefficients, and the place of their weight in each column.
template <std::size_t L>
struct Term {
  const Lanes<L>* coefficients;
  std::size_t place;
};
constexpr std::size_t columns_together = 4;
using Columns = std::array<const std::int32_t*, columns_together>;

/// Each column's sum. No weight passes 2^30, so no sum passes 2^61.
template <std::size_t L>
std::array<Lanes<L>, columns_together> column_sums(std::span<const Term<L>> terms,
                                                   const Columns& columns);

/// Adds weight · c to `sum`.
template <std::size_t L>
void add_multiple(std::int32_t weight, const Lanes<L>& c, Lanes<L>& sum);
/// Adds factor · row to `sums`, which is as long.
void add_row(std::int32_t factor, const std::int32_t* row, std::span<std::int64_t> sums);

}  // namespace hullproof_check
