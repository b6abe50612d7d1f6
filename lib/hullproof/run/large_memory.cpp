#include "hullproof/run/large_memory.hpp"

#include <sys/mman.h>

#include <memory>

namespace hullproof {

void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  // It is advice, and a refusal changes nothing but the speed.
  if (std::align(huge_page, 2 * huge_page, start, bytes) != nullptr)
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
}

}  // namespace hullproof
