#pragma once

#include <cstddef>
#include <functional>

namespace hullproof {

/// Calls body(0) … body(count − 1) on the available threads, and rethrows what a call throws.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls body(begin, end) on consecutive blocks of [0, count). The blocks do not depend on the
/// number of threads, so neither do floating-point results.
void parallel_blocks(std::size_t count, std::size_t block,
                     const std::function<void(std::size_t, std::size_t)>& body);

/// Caps the number of threads for the rest of the process.
void limit_threads(std::size_t threads);
std::size_t thread_limit();

}  // namespace hullproof
