// Logistic regression gives a start. Its loss is then replaced by a sigmoid, which does not care
// how far a point is on the wrong side, and which tends to the count of errors as a ridge falls.
// Last, a random walk exchanges points: a wrong one is put right, and one or two in its way are
// given up. Sparse points have too many dimensions for that; the worst of them are given up, a few
// at a time, until the rest is separable.
#include "hullproof/hulls/errors/few_errors.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "hullproof/hulls/errors/smooth_fit.hpp"
#include "hullproof/hulls/sparse/hinge_descent.hpp"

namespace hullproof {
namespace {

struct CountedPlane {
  std::vector<double> plane;
  std::size_t errors;
};

/// The same normal with the threshold that makes the fewest errors.
CountedPlane with_best_threshold(const Sides& sides, std::vector<double> plane) {
  plane.back() = 0;
  std::vector<double> margins(sides.size());
  sides.margins(plane.data(), margins.data());
  std::vector<std::pair<double, bool>> levels;
  for (std::size_t k = 0; k < margins.size(); ++k) {
    if (!std::isfinite(margins[k])) return {plane, sides.size()};
    levels.emplace_back(sides.sign(k) * margins[k], sides.is_first(k));
  }
  std::ranges::sort(levels);
  const double least_gap = 8 * clear_margin(plane);
  std::size_t fewest = sides.size();
  for (std::size_t k = 0, errors = sides.second.size(); k + 1 < levels.size(); ++k) {
    levels[k].second ? ++errors : --errors;
    if (errors >= fewest || !(levels[k + 1].first - levels[k].first > least_gap)) continue;
    fewest = errors;
    plane.back() = -(levels[k].first + levels[k + 1].first) / 2;
  }
  return {std::move(plane), fewest};
}

void fit_smoothly(const Sides& sides, CountedPlane& best, const Budget& budget) {
  // A larger sample would hardly move the normal.
  const std::size_t stride =
      1 + sides.size() / std::max<std::size_t>(100'000, sides.dimensions() * 20);
  Rows sample;
  for (std::uint32_t k = 0; k < sides.size(); k += stride) sample.push_back(k);
  const SomeSides some(sides, sample);
  const Sides sampled = some.sides();
  const SmoothFit fit(sampled, budget);
  const auto offer = [&](const std::vector<double>& weights) {
    CountedPlane found = with_best_threshold(sides, fit.plane(weights));
    const std::size_t errors = found.errors;
    if (errors < best.errors) best = std::move(found);
    return errors;
  };
  std::vector<double> logistic(sides.dimensions() + 1);
  std::size_t errors = 0;
  for (const double ridge : {1.0, 1e-2, 1e-5}) {
    fit.descend(SmoothFit::Loss::logistic, ridge, logistic);
    errors = offer(logistic);
  }
  double squared = 1e-9;
  for (std::size_t j = 0; j + 1 < logistic.size(); ++j) squared += logistic[j] * logistic[j];
  // The first ridge shrinks the logistic fit, and so forgets more of it; the second keeps its
  // scale.
  for (const double strength : {0.5, 0.02}) {
    std::vector<double> weights = logistic;
    double ridge = strength * errors / stride / squared;
    for (int stage = 0; stage < 7 && best.errors > 0; ++stage, ridge /= 4) {
      fit.descend(SmoothFit::Loss::sigmoid, ridge, weights);
      offer(weights);
    }
  }
}

/// A plane that is right on `entering`, and on all that the fit has right but for a few.
std::optional<std::vector<double>> exchanged(SubsetTrials& trials, const std::vector<double>& plane,
                                             Rows rows, std::uint32_t entering, int most_leaving) {
  rows.push_back(entering);
  for (int left = 0;; ++left) {
    Proposal found = trials.test(rows, plane);
    if (found.kind == Proposal::Kind::plane) return std::move(found.plane);
    if (found.kind == Proposal::Kind::stalled || left == most_leaving) return std::nullopt;
    // A heavy point of the overlap is the likeliest to end it by leaving.
    std::uint32_t leaving = entering;
    double highest = 0;
    for (std::size_t k = 0; k < found.support.size(); ++k) {
      const double score = trials.uniform() * std::sqrt(found.weights[k]);
      if (found.support[k] == entering || !(score > highest)) continue;
      highest = score;
      leaving = found.support[k];
    }
    if (leaving == entering) return std::nullopt;
    std::erase(rows, leaving);
  }
}

void exchange_points(const Sides& sides, CountedPlane& best, const Budget& budget) {
  SubsetTrials trials(sides, budget);
  const double allowance = std::min(0.3 + 2e-6 * stored_numbers(sides), 10.0);
  std::vector<double> plane = best.plane;
  PlaneFit fit(sides, plane);
  for (std::size_t idle = 0; best.errors > 0 && !fit.wrong.empty(); ++idle) {
    if (trials.work() > allowance || idle > 150 * best.errors) return;
    const auto draw = [&] {
      return fit.wrong[static_cast<std::size_t>(trials.uniform() * fit.wrong.size())];
    };
    // Of a few wrong points, the nearest. The more there are, the fewer of them are within reach.
    std::uint32_t entering = draw();
    for (std::size_t k = 0; k < fit.wrong.size() / 8 && trials.uniform() < 0.95; ++k) {
      const std::uint32_t other = draw();
      if (fit.margins[other] > fit.margins[entering]) entering = other;
    }
    // The walk may climb to two errors above the best.
    const int spare =
        static_cast<int>(best.errors + 2 - std::min(fit.wrong.size(), best.errors + 2));
    const int most_leaving = trials.uniform() < 0.25 ? 1 + spare : 1;
    std::optional<std::vector<double>> next =
        exchanged(trials, plane, fit.right, entering, most_leaving);
    if (!next) continue;
    plane = std::move(*next);
    fit = PlaneFit(sides, plane);
    trials.charge(sides.size() * (sides.dimensions() + 8.0));
    if (fit.wrong.size() >= best.errors) continue;
    best = {plane, fit.wrong.size()};
    idle = 0;
  }
}

void give_up_points(const Sides& sides, CountedPlane& best, const Budget& budget) {
  HingeDescent descent(*sides.cloud.sparse(), sides.first.size());
  constexpr int steps_a_round = 40;
  // About ten seconds at most.
  const double rounds = std::min(150.0, 5e9 / steps_a_round / stored_numbers(sides));
  for (int round = 0; round < rounds && best.errors > 0; ++round) {
    for (int step = 0; step < steps_a_round && descent.step(); ++step) budget.poll();
    CountedPlane found = with_best_threshold(sides, descent.plane());
    if (found.errors < best.errors) best = std::move(found);
    if (descent.wrong() == 0) return;
    const Rows worst = descent.worst_first();
    const std::size_t leaving = (descent.wrong() + 15) / 16;
    for (const std::uint32_t row : RowSpan(worst).first(leaving)) descent.give_up(row);
  }
}

}  // namespace

std::vector<double> plane_with_few_errors(const Sides& sides, const Budget& budget) {
  CountedPlane best{std::vector<double>(sides.dimensions() + 1),
                    std::min(sides.first.size(), sides.second.size())};
  best.plane.back() = sides.first.size() >= sides.second.size() ? 1 : -1;
  try {
    budget.poll();
    fit_smoothly(sides, best, budget);
    if (sides.cloud.sparse() == nullptr) {
      exchange_points(sides, best, budget);
    } else {
      give_up_points(sides, best, budget);
    }
  } catch (const OutOfTime&) {
    // Any plane gives a bound.
  }
  return std::move(best.plane);
}

}  // namespace hullproof
