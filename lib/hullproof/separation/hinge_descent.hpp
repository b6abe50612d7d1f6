// Nonlinear conjugate gradients on the squared hinge loss Σ max(0, 1 − margin)², without a ridge. A
// step costs two passes over the stored numbers. The loss tends to 0 if the sides are separable.
// Otherwise the shortfalls 1 − margin at its minimum are the weights of an overlap. Rows and
// columns are scaled to like lengths first, which saves most of the steps where margins are thin.
#pragma once

#include "hullproof/separation/selection.hpp"
#include "hullproof/separation/sparse_cloud.hpp"

namespace hullproof {

class HingeDescent {
 public:
  /// Of sparse points, which must outlive it.
  explicit HingeDescent(const Selection& points);

  /// False, with nothing changed, at what doubles take for a minimum.
  bool step();
  /// How many points are not clearly on their own side.
  std::size_t wrong() const;
  /// Exact, if the present plane separates the sides.
  std::optional<Hyperplane> hyperplane() const;
  /// The rows, from the largest shortfall down.
  Rows worst_first() const;

 private:
  void equilibrate();
  /// Where the loss is least along a direction that changes the margins by `slopes`.
  double best_length(const std::vector<double>& slopes) const;

  const Selection& points_;
  SparseCloud cloud_;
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
