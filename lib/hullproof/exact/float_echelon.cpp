#include "hullproof/exact/float_echelon.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace hullproof {

FloatEchelon::FloatEchelon(Eigen::MatrixXd matrix, double tolerance) : rows_(matrix.rows()) {
  using Eigen::Index;
  constexpr Index panel_width = 48;
  const Index height = matrix.rows();
  std::iota(rows_.begin(), rows_.end(), 0);
  // The factors of the accepted columns are packed to the left, into columns 0 … rank − 1.
  Index rank = 0;
  for (Index next = 0; next < matrix.cols() && rank < height;) {
    const Index first = rank;
    const Index end = std::min(next + panel_width, matrix.cols());
    std::vector<Index> swaps;
    for (; next < end && rank < height; ++next) {
      Index pivot = 0;
      if (matrix.col(next).tail(height - rank).cwiseAbs().maxCoeff(&pivot) <= tolerance) continue;
      pivot += rank;
      matrix.col(rank) = matrix.col(next);
      matrix.row(rank)
          .segment(first, end - first)
          .swap(matrix.row(pivot).segment(first, end - first));
      std::swap(rows_[rank], rows_[pivot]);
      swaps.push_back(pivot);
      auto below = matrix.col(rank).tail(height - rank - 1);
      below /= matrix(rank, rank);
      for (Index j = next + 1; j < end; ++j) {
        matrix.col(j).tail(below.size()) -= matrix(rank, j) * below;
      }
      columns_.push_back(next);
      ++rank;
    }
    const Index found = rank - first;
    for (Index j = 0; j < matrix.cols(); ++j) {
      if (j >= first && j < end) continue;
      for (Index k = 0; k < found; ++k) std::swap(matrix(first + k, j), matrix(swaps[k], j));
    }
    if (found == 0 || rank == height || end == matrix.cols()) continue;
    auto rest = matrix.rightCols(matrix.cols() - end);
    matrix.block(first, first, found, found)
        .triangularView<Eigen::UnitLower>()
        .solveInPlace(rest.middleRows(first, found));
    rest.bottomRows(height - rank).noalias() -=
        matrix.block(rank, first, height - rank, found) * rest.middleRows(first, found);
  }
  rows_.resize(rank);
  factors_ = matrix.topLeftCorner(rank, rank);
}

double FloatEchelon::log2_determinant() const {
  return factors_.diagonal().array().abs().log2().sum();
}

void FloatEchelon::solve_in_place(Eigen::VectorXd& right) const {
  factors_.triangularView<Eigen::UnitLower>().solveInPlace(right);
  factors_.triangularView<Eigen::Upper>().solveInPlace(right);
}

void FloatEchelon::solve_transposed_in_place(Eigen::MatrixXd& right) const {
  factors_.transpose().triangularView<Eigen::Lower>().solveInPlace(right);
  factors_.transpose().triangularView<Eigen::UnitUpper>().solveInPlace(right);
}

}  // namespace hullproof
