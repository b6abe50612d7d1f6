#pragma once

#include "hullproof/exact/sparse_vector.hpp"

namespace hullproof {

struct SparseKernel {
  /// In echelon form: the last entry of each vector is 0 in all the others, and is at a higher
  /// index than those of the vectors before it. Each is in lowest terms.
  std::vector<SparseVector> basis;
  /// The positions of some rows that have this kernel by themselves.
  std::vector<std::uint32_t> spanning;
};

/// The vectors of this length that have the product 0 with all the rows.
SparseKernel sparse_kernel(const std::vector<SparseVector>& rows, std::size_t length,
                           const Budget& budget = {});

}  // namespace hullproof
