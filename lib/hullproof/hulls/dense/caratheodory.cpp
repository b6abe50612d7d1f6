// Carathéodory's construction, as a simplex crossover. Some independent points form a
// basis. Each other point in turn hands its weight over to the basis, and takes the place of a
// basic point if that one's weight reaches zero first.
#include "hullproof/hulls/dense/caratheodory.hpp"

#include <algorithm>

#include "hullproof/exact/float_echelon.hpp"

namespace hullproof {
namespace {

class Crossover {
 public:
  Crossover(Eigen::MatrixXd tableau, std::vector<std::size_t> basic,
            std::vector<std::size_t> others, std::vector<double>& weights, Rank rank)
      : tableau_(std::move(tableau)),
        basic_(std::move(basic)),
        others_(std::move(others)),
        weights_(weights),
        rank_(rank) {}

  /// Pivots touch only a panel of the tableau; the rest follows in one matrix product.
  /// Returns the last basis.
  std::vector<std::size_t> run(const Budget& budget) {
    // Wide enough for a fast product, and narrow enough that the pivots within it stay cheap.
    constexpr Eigen::Index panel = 32;
    for (Eigen::Index end = tableau_.cols(); end > 0; end -= panel) {
      budget.poll();
      const Eigen::Index begin = std::max<Eigen::Index>(0, end - panel);
      Eigen::MatrixXd units = Eigen::MatrixXd::Zero(tableau_.rows(), panel);
      std::vector<Eigen::Index> pivots;
      for (Eigen::Index j = end - 1; j >= begin; --j) {
        const Eigen::Index row = hand_over(j);
        if (row < 0) continue;
        if (std::ranges::find(pivots, row) == pivots.end()) {
          units(row, pivots.size()) = 1;
          pivots.push_back(row);
        }
        eliminate(j, row, tableau_.middleCols(begin, j - begin));
        eliminate(j, row, units.leftCols(pivots.size()));
      }
      if (pivots.empty() || begin == 0) continue;
      for (std::size_t k = 0; k < pivots.size(); ++k) units(pivots[k], k) -= 1;
      const Eigen::MatrixXd pivot_rows = tableau_(pivots, Eigen::seqN(0, begin));
      tableau_.leftCols(begin).noalias() += units.leftCols(pivots.size()) * pivot_rows;
    }
    return basic_;
  }

 private:
  /// Returns the row of the basic point that column j replaces, or −1.
  Eigen::Index hand_over(Eigen::Index j) {
    const auto column = tableau_.col(j);
    // A smaller pivot would cost more than half of a double's digits.
    const double least_pivot = 1e-8 * column.lpNorm<Eigen::Infinity>();
    double step = weights_[others_[j]];
    Eigen::Index leaving = -1;
    for (Eigen::Index i = 0; i < column.size(); ++i) {
      if (column[i] < -least_pivot && weights_[basic_[i]] < -step * column[i]) {
        step = std::max(0.0, weights_[basic_[i]] / -column[i]);
        leaving = i;
      }
    }
    if (rank_ == Rank::kept && empties_two(j, leaving, step)) return -1;
    for (Eigen::Index i = 0; i < column.size(); ++i) weights_[basic_[i]] += step * column[i];
    weights_[others_[j]] -= step;
    if (leaving >= 0) {
      weights_[basic_[leaving]] = 0;
      basic_[leaving] = others_[j];
    }
    return leaving;
  }

  /// Whether the step takes nearly all the weight of a second point, and so lowers the rank.
  bool empties_two(Eigen::Index j, Eigen::Index leaving, double step) const {
    constexpr double nearly_all = 1 - 1e-4;
    for (Eigen::Index i = 0; i < tableau_.rows(); ++i) {
      if (i != leaving && -step * tableau_(i, j) > nearly_all * weights_[basic_[i]]) return true;
    }
    return leaving >= 0 && step > nearly_all * weights_[others_[j]];
  }

  void eliminate(Eigen::Index j, Eigen::Index row, Eigen::Ref<Eigen::MatrixXd> columns) const {
    for (Eigen::Index k = 0; k < columns.cols(); ++k) {
      const double factor = columns(row, k) / tableau_(row, j);
      subtract_leading(&tableau_(0, j), 1, &factor, {&columns(0, k), basic_.size()});
      columns(row, k) = factor;
    }
  }

  /// Column j writes point others_[j] in terms of the basis.
  Eigen::MatrixXd tableau_;
  std::vector<std::size_t> basic_;
  std::vector<std::size_t> others_;
  std::vector<double>& weights_;
  Rank rank_;
};

}  // namespace

std::vector<std::size_t> thin_out(const Eigen::MatrixXd& points, std::vector<double>& weights,
                                  Rank rank, const Budget& budget) {
  const std::size_t count = weights.size();
  // Pivoting among the points keeps the basis well conditioned. Taking the first independent ones
  // does not: on sparse data its inverse grows exponentially.
  // The tolerance is just below the least pivot of the exchanges that follow.
  const FloatEchelon basis(points, 1e-9);
  std::vector<bool> is_basic(count);
  for (const std::size_t k : basis.rows()) is_basic[k] = true;
  std::vector<std::size_t> others;
  for (std::size_t k = 0; k < count; ++k) {
    if (!is_basic[k]) others.push_back(k);
  }
  if (others.empty()) return basis.rows();
  std::ranges::stable_sort(others, std::greater(), [&](std::size_t k) { return weights[k]; });
  Eigen::MatrixXd tableau = points(others, basis.columns()).transpose();
  basis.solve_transposed_in_place(tableau);
  return Crossover(std::move(tableau), basis.rows(), others, weights, rank).run(budget);
}

void reduce_support(const Sides& sides, Proposal& overlap, const Budget& budget) {
  const std::size_t count = overlap.support.size();
  Eigen::MatrixXd points = Eigen::MatrixXd::Ones(sides.dimensions() + 2, count);
  for (std::size_t k = 0; k < count; ++k) sides.load_signed(overlap.support[k], &points(0, k));
  points.transposeInPlace();
  std::vector<double> weights = overlap.weights;
  thin_out(points, weights, Rank::may_fall, budget);
  Proposal reduced{overlap.kind, overlap.plane, {}, {}};
  for (std::size_t k = 0; k < count; ++k) {
    if (weights[k] == 0) continue;
    reduced.support.push_back(overlap.support[k]);
    reduced.weights.push_back(std::abs(weights[k]));
  }
  overlap = std::move(reduced);
}

}  // namespace hullproof
