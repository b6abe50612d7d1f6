// The largest network that a file may hold (docs/networks.md, "Limits").
#pragma once

#include <cstddef>

namespace hullproof {

constexpr std::size_t max_weights = 20'000'000;
constexpr std::size_t max_layers = 1000;

}  // namespace hullproof
