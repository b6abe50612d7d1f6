// The method of Mitchell, Demyanov and Malozemov, with random pairs: a step moves weight between
// two points of one side, as far as shortens the difference of the two means.
#include "hullproof/hulls/margin/sparse_nearest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "hullproof/exact/arithmetic.hpp"

namespace hullproof {
namespace {

class PairwiseDescent {
 public:
  PairwiseDescent(const Selection& all, std::uint64_t seed)
      : all_(all),
        starts_(all.points.pattern()->starts),
        columns_(all.points.pattern()->columns),
        weights_(all.points.size()),
        difference_(all.points.dimensions()),
        random_(seed) {
    std::visit([&](const auto& cells) { round_values(cells); }, all.points.stored());
    for (const Rows* side : {&all.first, &all.second}) {
      for (const std::uint32_t row : *side) add(row, 1.0 / side->size());
    }
  }

  /// A step for each point. Returns by how much the band across the difference fell short of its
  /// length, as a share of that.
  double sweep() {
    const double levels = sweep_side(all_.first) + sweep_side(all_.second);
    double squared = 0;
    for (const double entry : difference_) squared += entry * entry;
    return 1 - levels / squared;
  }

  Combination rounded(const Rows& side) const {
    Combination found{{}, {{}, 0}};
    for (const std::uint32_t row : side) {
      const double weight = std::round(std::ldexp(weights_[row], 50));
      if (!std::isnormal(weight)) continue;
      found.rows.push_back(row);
      found.weights.denominator += found.weights.numerators.emplace_back(weight);
    }
    return found.rows.empty() ? single_point(side.front()) : found;
  }

 private:
  /// On one scale for all columns, and negated on the second side.
  template <class Cell>
  void round_values(const std::vector<Cell>& cells) {
    long widest = 0;
    for (const Cell& cell : cells) widest = std::max<long>(widest, bit_length(cell_integer(cell)));
    for (const Cell& cell : cells) {
      const double sign = values_.size() < starts_[all_.first.size()] ? 1 : -1;
      values_.push_back(sign * scaled_double(cell_integer(cell), widest));
    }
  }

  void add(std::size_t row, double weight) {
    weights_[row] += weight;
    for (std::size_t k = starts_[row]; k < starts_[row + 1]; ++k)
      difference_[columns_[k]] += weight * values_[k];
  }

  double level(std::size_t row) const {
    double sum = 0;
    for (std::size_t k = starts_[row]; k < starts_[row + 1]; ++k)
      sum += difference_[columns_[k]] * values_[k];
    return sum;
  }

  double squared_apart(std::size_t one, std::size_t other) const {
    double sum = 0;
    std::size_t j = starts_[other];
    for (std::size_t k = starts_[one]; k < starts_[one + 1]; ++k) {
      for (; j < starts_[other + 1] && columns_[j] < columns_[k]; ++j)
        sum += values_[j] * values_[j];
      const bool shared = j < starts_[other + 1] && columns_[j] == columns_[k];
      const double apart = values_[k] - (shared ? values_[j++] : 0);
      sum += apart * apart;
    }
    for (; j < starts_[other + 1]; ++j) sum += values_[j] * values_[j];
    return sum;
  }

  /// Returns the lowest level that it met.
  double sweep_side(const Rows& side) {
    Rows support = side;
    std::erase_if(support, [&](std::uint32_t row) { return weights_[row] == 0; });
    double lowest = std::numeric_limits<double>::infinity();
    for (const std::uint32_t row : side) {
      const std::uint32_t other = support[random_() % support.size()];
      const double own = level(row);
      lowest = std::min(lowest, own);
      const double gain = level(other) - own;
      if (weights_[gain > 0 ? other : row] == 0) continue;
      const double step = gain / squared_apart(row, other);
      if (!std::isfinite(step)) continue;
      const double moved = std::clamp(step, -weights_[row], weights_[other]);
      add(row, moved);
      add(other, -moved);
    }
    return lowest;
  }

  const Selection& all_;
  const std::vector<std::size_t>& starts_;
  const Rows& columns_;
  std::vector<double> values_;
  std::vector<double> weights_;
  std::vector<double> difference_;
  std::mt19937_64 random_;
};

}  // namespace

std::pair<Combination, Combination> nearly_nearest_points(const Selection& all,
                                                          const Budget& budget) {
  PairwiseDescent descent(all, budget.seed);
  // About half a minute at most.
  const double sweeps =
      std::min(2e4, 3e9 / (all.points.pattern()->columns.size() + all.rows.size()));
  for (int sweep = 0; sweep < sweeps && !budget.exhausted(); ++sweep) {
    const double open = std::abs(descent.sweep());
    if (!(open > 1e-9)) break;
    budget.progress(fmt::format("margin: within {:.1g} of its size", open));
  }
  return {descent.rounded(all.first), descent.rounded(all.second)};
}

}  // namespace hullproof
