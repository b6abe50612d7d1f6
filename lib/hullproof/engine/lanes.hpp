// Arithmetic on the rows of a Batch, for the steps of a search that lie between its passes.
#pragma once

#include <Eigen/Core>

#include "hullproof/simd/batch.hpp"

namespace hullproof {

/// One group of floats: a number for each of the points or forms that a search moves at once.
using Lanes = Eigen::Array<float, Batch<float>::group, 1>;

inline auto lanes_of(float* row) { return Lanes::MapAligned(row); }
inline auto lanes_of(const float* row) { return Lanes::MapAligned(row); }

/// A whole batch, with a column for each lane.
template <class T>
auto matrix_of(Batch<T>& batch) {
  using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Matrix::MapAligned(batch.in_order(), batch.width(), batch.lanes());
}

}  // namespace hullproof
