// GMP aborts when an allocation fails, and an exception cannot pass through it. So the program ends
// here, as for any other input that is too large. No output file is open while numbers are made.
#include <gmp.h>

#include <cstdio>
#include <cstdlib>

#include "command.hpp"

namespace hullproof::cli {
namespace {

void* allocated_or_exit(void* block) {
  if (block != nullptr) return block;
  std::fputs("hullproof: the input needs more memory than there is\n", stderr);
  std::_Exit(static_cast<int>(Exit::bad_input));
}

[[maybe_unused]] const bool gmp_exits_cleanly = [] {
  mp_set_memory_functions([](std::size_t size) { return allocated_or_exit(std::malloc(size)); },
                          [](void* block, std::size_t, std::size_t size) {
                            return allocated_or_exit(std::realloc(block, size));
                          },
                          nullptr);
  return true;
}();

}  // namespace
}  // namespace hullproof::cli
