#include "hullproof/hulls/dense/active_set_search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace hullproof {
namespace {

/// Columns have about unit length, so this is a residual of some hundred units in the last place.
constexpr double zero_squared_residual = 1e-27;

}  // namespace

std::size_t ActiveSetSearch::pool_size(const Sides& sides) {
  const std::size_t n = sides.dimensions();
  // Twice a support of n + 3 points leaves a choice; with many points, a larger pool saves passes
  // over them all. The caps keep the pricing of the pool cheap beside such a pass.
  return std::max(std::min<std::size_t>(2 * n + 6, 256),
                  std::min<std::size_t>(sides.size() / 64, 2048));
}

/// Column k is (sign · (x, 1), 1) in the frame. Unit length for its first part speeds the search
/// up, but changes which plane is widest.
void ActiveSetSearch::load_pool(const Sides& sides, const Frame& frame, Goal goal) {
  const std::size_t n = sides.dimensions();
  columns_.resize(pool_.size() * (n + 2));
  gains_.resize(pool_.size());
  for (std::size_t k = 0; k < pool_.size(); ++k) {
    sides.cloud.load(sides.row(pool_[k]), &columns_[k * (n + 2)]);
  }
  frame.enter(columns_.data(), pool_.size(), n + 2);
  for (std::size_t k = 0; k < pool_.size(); ++k) {
    double* column = &columns_[k * (n + 2)];
    column[n] = column[n + 1] = 1;
    double squared = 1;
    if (goal != Goal::widest_plane) leading_dots(column, 1, {column, n + 1}, &squared);
    lengths_[pool_[k]] = std::sqrt(squared);
    const double factor = sides.sign(pool_[k]) / lengths_[pool_[k]];
#pragma omp simd
    for (std::size_t j = 0; j <= n; ++j) column[j] *= factor;
  }
}

/// Adds pooled points until each is within `slack` of the best margin.
void ActiveSetSearch::descend(double slack, const Budget& budget) {
  const std::size_t length = fit_.residual().size();
  // A short fit may turn its support over a few times. In a long one each step is dear, so the pool
  // is renewed sooner, and the budget is polled.
  const std::size_t most = length > 128 ? 96 : 4 * length;
  for (std::size_t added = 0; added < most;) {
    const double squared = fit_.squared_residual();
    if (squared < zero_squared_residual) break;
    // By now the updates' rounding errors are a visible share of the residual.
    if (squared < 1e-12) fit_.clean_residual();
    if (length > 128) budget.poll();
    leading_dots(columns_.data(), pool_.size(), fit_.residual(), gains_.data());
    const auto best = std::ranges::max_element(gains_);
    if (best == gains_.end() || !(*best > slack * squared)) break;
    const std::size_t k = best - gains_.begin();
    if (fit_.add(pool_[k], &columns_[k * length])) {
      ++added;
    } else {
      std::fill_n(&columns_[k * length], length, 0.0);
    }
  }
}

Proposal ActiveSetSearch::run(const Sides& sides, const Frame& frame, Goal goal, Rows start,
                              const Budget& budget) {
  const std::size_t n = sides.dimensions();
  // Any plane will do once all margins are half the best; the widest must name its exact support.
  const double slack = goal == Goal::widest_plane ? 1e-9 : 0.5;
  fit_.reset(n + 2);
  margins_.resize(sides.size());
  lengths_.resize(sides.size());
  pool_ = std::move(start);
  pool_.push_back(0);
  pool_.push_back(sides.size() - 1);
  Proposal proposal;
  proposal.plane.resize(n + 1);
  double previous = std::numeric_limits<double>::infinity();
  while (true) {
    load_pool(sides, frame, goal);
    descend(slack, budget);
    const double squared = fit_.squared_residual();
    if (squared < zero_squared_residual) {
      proposal.kind = Proposal::Kind::overlap;
      break;
    }
    for (std::size_t j = 0; j <= n; ++j) proposal.plane[j] = -fit_.residual()[j] / squared;
    frame.leave(proposal.plane.data());
    sides.margins(proposal.plane.data(), margins_.data());
    const bool separates = sides.gap(margins_) > noise_level(proposal.plane);
    proposal.kind = separates ? Proposal::Kind::plane : Proposal::Kind::stalled;
    // In exact arithmetic the residual falls with every point added.
    if ((separates && goal == Goal::any_plane) || !(squared < previous)) break;
    previous = squared;
    pool_ = smallest_below(margins_, 1 - slack, pool_size(sides));
    if (pool_.empty()) break;
    budget.poll();
  }
  proposal.support = fit_.ids();
  proposal.weights = fit_.weights();
  for (std::size_t k = 0; k < proposal.support.size(); ++k) {
    proposal.weights[k] /= lengths_[proposal.support[k]];
  }
  return proposal;
}

}  // namespace hullproof
