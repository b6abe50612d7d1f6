// Positive weights under which rows of a design cancel exactly.
#pragma once

#include "hullproof/regression/design.hpp"
#include "hullproof/regression/logistic.hpp"

namespace hullproof {

/// A balance on few of the rows, which have this rank as all of them do. Nothing unless floats
/// find one, and integers confirm it.
std::optional<WeightedComparisons> balance_of(const Design& design, const Rows& comparisons,
                                              std::size_t rank, const Budget& budget);

/// The rows of `more` cancel up to a combination of those in the balance.
void add_to_balance(const Design& design, const WeightedComparisons& more,
                    WeightedComparisons& balance, const Budget& budget);

}  // namespace hullproof
