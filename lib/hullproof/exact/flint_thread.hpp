#pragma once

#include <flint/flint.h>

namespace hullproof {

/// FLINT keeps a cache of integers for each thread, and frees it only when told to. Whatever calls
/// FLINT calls this first, so that the cache goes with its thread.
inline void free_flint_cache_with_thread() {
  struct Cleaner {
    ~Cleaner() { flint_cleanup(); }
  };
  thread_local const Cleaner cleaner;
}

}  // namespace hullproof
