// Lemma 12 over the dyadic rationals: more units, after which WWᵀ = I holds exactly.
#pragma once

#include <optional>

#include "hullproof/model/network.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// The most inputs that the given units may read; the time grows with the cube of their number.
constexpr std::size_t max_completion_inputs = 4096;

/// The units to append to a layer whose weights are multiples of 2^−bits. Theirs are too, and their
/// biases are 0. An input that no unit reads takes one unit; n others take about 3n, and never more
/// than 5n. Gives nothing if the weights' spectral norm is not far enough below 1 for these bits.
/// Throws InputError past the limit above, and OutOfTime.
std::optional<std::vector<Unit>> orthogonal_completion(const Layer& layer, int bits,
                                                       const Budget& budget = {});

}  // namespace hullproof
