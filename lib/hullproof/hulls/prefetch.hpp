#pragma once

#include "hullproof/hulls/kernels.hpp"

namespace hullproof {

/// For a loop that is at rows[k]. The processor does not foresee short rows with gaps between them.
template <class Cell>
[[gnu::always_inline]] inline void prefetch_later_row(const Cell* matrix, RowSpan rows,
                                                      std::size_t k, std::size_t length) {
  constexpr std::size_t ahead = 24;
  if (k + ahead >= rows.size()) return;
  __builtin_prefetch(matrix + rows[k + ahead] * length);
  __builtin_prefetch(matrix + (rows[k + ahead] + 1) * length - 1);
}

}  // namespace hullproof
