#pragma once

#include "matrix.hpp"

namespace hullproof_check {

/// Whether at least `least` of the rows are linearly independent.
bool has_rank(const Matrix& matrix, std::size_t least);

}  // namespace hullproof_check
