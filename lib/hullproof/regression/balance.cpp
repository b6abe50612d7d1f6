#include "hullproof/regression/balance.hpp"

#include <algorithm>

#include "hullproof/hulls/dense/caratheodory.hpp"
#include "hullproof/regression/ties.hpp"

namespace hullproof {
namespace {

std::vector<SparseVector> exact_rows(const Design& design, const Rows& comparisons) {
  std::vector<SparseVector> rows;
  for (const std::uint32_t comparison : comparisons) rows.push_back(design.row(comparison));
  return rows;
}

/// The weights under which the rows of `basis` add up to `sum`.
std::optional<ScaledVector> shares_of(const Design& design, const WeightedComparisons& sum,
                                      const Rows& basis, const Budget& budget) {
  SparseSum total(design.width());
  for (std::size_t k = 0; k < sum.comparisons.size(); ++k)
    total.add(sum.weights.numerators[k], design.row(sum.comparisons[k]));
  const SparseVector right = total.take();
  if (right.empty()) return ScaledVector{IntegerVector(basis.size())};
  return weights_for(exact_rows(design, basis), right, budget);
}

void append_scaled(const WeightedComparisons& more, const Integer& scale,
                   WeightedComparisons& balance) {
  for (std::size_t k = 0; k < more.comparisons.size(); ++k) {
    balance.comparisons.push_back(more.comparisons[k]);
    balance.weights.numerators.emplace_back(scale * more.weights.numerators[k]);
  }
  make_primitive(balance.weights.numerators);
}

}  // namespace

std::optional<WeightedComparisons> balance_of(const Design& design, const Rows& comparisons,
                                              std::size_t rank, const Budget& budget) {
  const FloatRows all(exact_rows(design, comparisons), design.width());
  auto [point, tied, weights] = propose_ties(all, {}, budget);
  if (tied.empty()) return std::nullopt;
  const FloatRows rows = all.select(tied);
  Eigen::MatrixXd points(rows.size(), rows.columns());
  for (std::size_t i = 0; i < rows.size(); ++i) points.row(i) = rows.row(i);
  Rows basis;
  for (const std::size_t i : thin_out(points, weights, Rank::kept, budget)) {
    basis.push_back(comparisons[tied[i]]);
    weights[i] = 0;
  }
  // The weights of the rows outside the basis are rounded, and those of the basis follow.
  WeightedComparisons others;
  Vector proposed;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!std::isnormal(weights[i]) || weights[i] < 0) continue;
    others.comparisons.push_back(comparisons[tied[i]]);
    proposed.push_back(rows.exact_weight(i, weights[i]));
  }
  if (basis.size() != rank || proposed.empty()) return std::nullopt;
  for (const int bits : {20, 44}) {
    const Rational scale = power_of_two(bits) / std::ranges::min(proposed);
    IntegerVector& own = others.weights.numerators;
    own.clear();
    for (const Rational& weight : proposed) own.push_back(nearest_integer(weight * scale));
    make_primitive(own);
    std::optional<ScaledVector> shares = shares_of(design, others, basis, budget);
    if (!shares) break;
    if (std::ranges::max(shares->numerators) >= 0) continue;
    WeightedComparisons balance{std::move(basis), {std::move(shares->numerators)}};
    for (Integer& weight : balance.weights.numerators) weight = -weight;
    append_scaled(others, shares->denominator, balance);
    return balance;
  }
  return std::nullopt;
}

void add_to_balance(const Design& design, const WeightedComparisons& more,
                    WeightedComparisons& balance, const Budget& budget) {
  // A large enough multiple of the earlier weights absorbs the combination.
  const ScaledVector shares = shares_of(design, more, balance.comparisons, budget).value();
  IntegerVector& weights = balance.weights.numerators;
  Integer multiple = 1;
  for (std::size_t k = 0; k < weights.size(); ++k)
    multiple = std::max<Integer>(multiple, shares.numerators[k] / weights[k] + 1);
  for (std::size_t k = 0; k < weights.size(); ++k)
    weights[k] = multiple * weights[k] - shares.numerators[k];
  append_scaled(more, shares.denominator, balance);
}

}  // namespace hullproof
