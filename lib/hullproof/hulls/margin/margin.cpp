// Wolfe's method for the nearest points of two hulls, in exact arithmetic. A floating-point run
// finds the support, so that one or two exact steps usually remain.
#include "hullproof/hulls/margin/margin.hpp"

#include <algorithm>
#include <cmath>

#include "hullproof/hulls/dense/active_set_search.hpp"
#include "hullproof/hulls/exact_test.hpp"
#include "hullproof/hulls/margin/sparse_margin.hpp"
#include "hullproof/hulls/projection.hpp"

namespace hullproof {
namespace {

/// The search treats the bias as one more weight. That is the true margin once the frame's centre
/// lies on the plane, so each round centres on the nearest points of the round before.
Proposal float_support(const Sides& sides, const Budget& budget) {
  const std::size_t n = sides.dimensions();
  const long widest = sides.cloud.largest_exponent();
  std::vector<double> scales;
  for (std::size_t j = 0; j < n; ++j) {
    scales.push_back(std::scalbln(1 / std::sqrt(n), sides.cloud.exponent(j) - widest));
  }
  ActiveSetSearch search;
  Proposal proposal;
  // Each round centres the frame on the last support, and so gains digits. What four leave open,
  // the exact steps settle.
  for (int round = 0; round < 4; ++round) {
    std::vector<double> centre(n);
    double total = 0;
    for (const double weight : proposal.weights) total += weight;
    for (std::size_t k = 0; k < proposal.support.size(); ++k) {
      const std::uint32_t row = sides.row(proposal.support[k]);
      const double share = proposal.weights[k] / total;
      sides.cloud.accumulate({&row, 1}, &share, centre.data());
    }
    const Rows before = proposal.support;
    proposal =
        search.run(sides, {centre, scales}, ActiveSetSearch::Goal::widest_plane, before, budget);
    if (std::ranges::is_permutation(before, proposal.support)) break;
  }
  return proposal;
}

class NearestPoints {
 public:
  NearestPoints(const Sides& sides, const Budget& budget)
      : sides_(sides), coordinates_(sides.cloud.exact()), budget_(budget) {}

  /// Starts from the proposal's weights, with a point of any side that it lacks.
  void start(const Proposal& proposal) {
    first_ = second_ = {};
    for (std::size_t k = 0; k < proposal.support.size(); ++k) {
      const std::uint32_t position = proposal.support[k];
      if (!std::isnormal(proposal.weights[k]) || proposal.weights[k] < 0) continue;
      (sides_.is_first(position) ? first_ : second_).add(sides_.row(position), proposal.weights[k]);
    }
    if (first_.rows.empty()) first_.add(sides_.first.front(), 1);
    if (second_.rows.empty()) second_.add(sides_.second.front(), 1);
    first_.normalise();
    second_.normalise();
  }

  /// Moves to the nearest points of the affine hulls of the support, dropping points on the way
  /// so that no weight turns negative.
  void settle() {
    while (true) {
      const ScaledVector target = affine_minimum();
      Vector goal;
      for (const Integer& value : target.numerators)
        goal.push_back(fraction(value, target.denominator));
      const std::span<const Rational> first_goal(goal.data(), first_.rows.size());
      const std::span<const Rational> second_goal(&goal[first_.rows.size()], second_.rows.size());
      const Rational step = std::min(first_.reach(first_goal), second_.reach(second_goal));
      first_.move(first_goal, step);
      second_.move(second_goal, step);
      if (step == 1) return;
    }
  }

  /// Tightens the bounds with the present points, and adds to the support the point that lies
  /// deepest in their band.
  void improve(Margin& best) {
    const Combination first = first_.combination();
    const Combination second = second_.combination();
    Vector difference = point_of(coordinates_, first);
    const Vector other = point_of(coordinates_, second);
    for (std::size_t j = 0; j < other.size(); ++j) difference[j] -= other[j];
    if (const Rational upper = dot(difference, difference);
        best.upper == 0 || upper <= best.upper) {
      best.upper = upper;
      best.first = first;
      best.second = second;
    }
    IntegerVector normal = over_common_denominator(difference).numerators;
    make_primitive(normal);
    const IntegerVector above = project(coordinates_, sides_.first, normal);
    const IntegerVector below = project(coordinates_, sides_.second, normal);
    const auto lowest = std::ranges::min_element(above);
    const auto highest = std::ranges::max_element(below);
    if (const Rational lower = squared_width(coordinates_, normal, *lowest - *highest);
        lower > best.lower) {
      best.lower = lower;
      best.normal = normal;
    }
    if (best.lower == best.upper) return;
    if (extent(coordinates_, first_.rows, normal).lowest - *lowest >
        *highest - extent(coordinates_, second_.rows, normal).highest) {
      first_.add(sides_.first[lowest - above.begin()], 0);
    } else {
      second_.add(sides_.second[highest - below.begin()], 0);
    }
  }

 private:
  struct Side {
    Rows rows;
    Vector weights;

    void add(std::uint32_t row, const Rational& weight) {
      rows.push_back(row);
      weights.push_back(weight);
    }
    void normalise() {
      Rational total = 0;
      for (const Rational& weight : weights) total += weight;
      for (Rational& weight : weights) weight /= total;
    }
    /// How far towards the goal, up to 1, the weights stay non-negative.
    Rational reach(std::span<const Rational> goal) const {
      Rational step = 1;
      for (std::size_t k = 0; k < rows.size(); ++k) {
        if (goal[k] < 0) step = std::min<Rational>(step, weights[k] / (weights[k] - goal[k]));
      }
      return step;
    }
    void move(std::span<const Rational> goal, const Rational& step) {
      Side moved;
      for (std::size_t k = 0; k < rows.size(); ++k) {
        const Rational weight = step == 1 ? goal[k] : weights[k] + step * (goal[k] - weights[k]);
        if (weight > 0) moved.add(rows[k], weight);
      }
      *this = std::move(moved);
    }
    Combination combination() const { return {rows, over_common_denominator(weights)}; }
  };

  /// The optimality system: the weights, then a multiplier for each side's sum.
  ScaledVector affine_minimum() const {
    const std::size_t n = coordinates_.dimensions();
    const IntegerMatrix equations = overlap_equations(coordinates_, first_.rows, second_.rows);
    const std::size_t k = equations.columns();
    IntegerMatrix points(k + 2, n);
    for (std::size_t i = 0; i < k; ++i) {
      for (std::size_t j = 0; j < n; ++j) points(i, j) = equations(j, i);
    }
    IntegerMatrix system = row_products(points);
    // Scaling the sums like the products keeps the system well conditioned for lifting.
    Integer scale = 1;
    for (std::size_t i = 0; i < k; ++i) scale = std::max(scale, system(i, i));
    for (std::size_t i = 0; i < k; ++i) {
      const std::size_t sum = i < first_.rows.size() ? k : k + 1;
      system(i, sum) = scale;
      system(sum, i) = 1;
    }
    return solve(system, overlap_right_side(k), budget_).value();
  }

  const Sides& sides_;
  const Coordinates& coordinates_;
  const Budget& budget_;
  Side first_;
  Side second_;
};

}  // namespace

Margin margin(const Sides& sides, const Hyperplane& separator, const Budget& budget) {
  if (sides.cloud.sparse() != nullptr) return sparse_margin(sides, separator, budget);
  const Coordinates& coordinates = sides.cloud.exact();
  NearestPoints nearest(sides, budget);
  Margin best;
  best.normal = separator.weights;
  best.lower = squared_band(coordinates, sides.first, sides.second, best.normal);
  nearest.start({});
  nearest.improve(best);
  try {
    const Proposal proposal = float_support(sides, budget);
    // The rounded weights already give close bounds, should the budget end during the exact steps.
    nearest.start(proposal);
    nearest.improve(best);
    nearest.start(proposal);
    while (best.lower != best.upper) {
      nearest.settle();
      nearest.improve(best);
    }
  } catch (const OutOfTime&) {
    // What is in `best` is proved.
  }
  return best;
}

Margin margin(const Coordinates& coordinates, const Rows& first, const Rows& second,
              const Hyperplane& separator, const Budget& budget) {
  const Cloud cloud(coordinates);
  return margin({cloud, first, second}, separator, budget);
}

}  // namespace hullproof
