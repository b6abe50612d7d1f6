// Nonlinear conjugate gradients on the squared hinge loss Σ max(0, 1 − margin)², without a ridge. A
// step costs two passes over the stored numbers. The loss tends to 0 if the sides are separable.
// Otherwise the shortfalls 1 − margin at its minimum are the weights of an overlap. Rows and
// columns are scaled to like lengths first, which saves most of the steps where margins are thin.
#pragma once

#include "hullproof/hulls/sparse/sparse_cloud.hpp"

namespace hullproof {

class HingeDescent {
 public:
  /// The first side is the first `count` rows. The cloud must outlive it.
  HingeDescent(const SparseCloud& cloud, std::size_t count);

  /// False, with nothing changed, at what doubles take for a minimum.
  bool step();
  /// How many points are not clearly on their own side.
  std::size_t wrong() const;
  /// (w, b), in the cloud's coordinates.
  const std::vector<double>& plane() const { return plane_; }
  /// The rows, from the largest shortfall down.
  Rows worst_first() const;
  /// Goes on without this row.
  void give_up(std::size_t row);

 private:
  void equilibrate(std::size_t count);
  /// Where the loss is least along a direction that changes the margins by `slopes`.
  double best_length(const std::vector<double>& slopes) const;

  const SparseCloud& cloud_;
  /// For each row, its side's sign times its scale; a margin is that times the plane's value.
  std::vector<double> row_factors_;
  std::vector<double> margins_;
  // These have an entry for each column, and a last one for the bias.
  std::vector<double> squared_scales_;
  std::vector<double> plane_;
  std::vector<double> downhill_;
  std::vector<double> direction_;
};

}  // namespace hullproof
