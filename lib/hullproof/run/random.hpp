#pragma once

#include <random>

namespace hullproof {

/// From 0 up to 1. Unlike the standard's distributions, it is the same with every library.
inline double uniform_share(std::mt19937_64& random) {
  return static_cast<double>(random() >> 11) * 0x1p-53;
}

}  // namespace hullproof
