#pragma once

#include <cstddef>

namespace hullproof {

/// Asks the system to back untouched memory with huge pages. Filling hundreds of megabytes
/// otherwise spends more time on page faults than on numbers.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Sizes an empty vector or string that may be very long.
template <class Items>
void resize_large(Items& items, std::size_t size) {
  items.reserve(size);
  prefer_huge_pages(items.data(), size * sizeof(*items.data()));
  items.resize(size);
}

}  // namespace hullproof
