// The largest network that a file may hold (docs/networks.md, "Limits").
#pragma once

#include <cstddef>

namespace hullproof {

/// Zeros do not count as weights.
constexpr std::size_t max_weights = 20'000'000;
/// With its zeros, one matrix of float32 may have so many entries.
constexpr std::size_t max_stored_numbers = 500'000'000;
constexpr std::size_t max_layers = 1000;

}  // namespace hullproof
