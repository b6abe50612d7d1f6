// Two exact reductions come first. A point that is on both sides costs one error, whatever the
// hyperplane, and rows that can be peeled off cost none. On what is left, floating point proposes a
// plane and some conflicts, and integers confirm them.
#include "hullproof/hulls/errors/error_bounds.hpp"

#include <algorithm>

#include "hullproof/hulls/decide.hpp"
#include "hullproof/hulls/errors/conflict_packing.hpp"
#include "hullproof/hulls/errors/few_errors.hpp"
#include "hullproof/hulls/exact_test.hpp"
#include "hullproof/hulls/projection.hpp"
#include "hullproof/hulls/sparse/peeling.hpp"
#include "hullproof/hulls/sparse/sparse_cloud.hpp"
#include "hullproof/model/sparse_points.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// Shares are multiples of its inverse, which the small fractions of a linear program are exactly.
constexpr long whole_share = 720720;

/// Evidence for both bounds, before the errors are counted.
struct ErrorEvidence {
  Hyperplane plane;
  std::vector<Overlap> conflicts = {};
  std::vector<long> shares = {};
  bool stopped = false;
};

/// A hyperplane that is right wherever the float plane clearly is.
std::optional<Hyperplane> confirm_where_right(const Sides& sides,
                                              const std::vector<double>& plane) {
  const PlaneFit fit(sides, plane);
  const SomeSides right(sides, fit.right);
  if (right.first.empty() || right.second.empty()) return std::nullopt;
  const SparseCloud* sparse = sides.cloud.sparse();
  if (sparse == nullptr) return confirm_plane(right.sides(), plane);
  double least = fit.margins[fit.right[0]];
  for (const std::uint32_t k : fit.right) least = std::min(least, fit.margins[k]);
  return hyperplane_along(sides.cloud.exact(), right.first, right.second,
                          sparse->normal(plane.data(), least / 2));
}

/// Keeps the conflicts that are real, and rounds their shares down until no row is overdrawn.
void confirm_conflicts(const Sides& sides, const std::vector<SharedConflict>& proposed,
                       ErrorEvidence& found, const Budget& budget) {
  std::vector<std::optional<Overlap>> confirmed(proposed.size());
  parallel_for(proposed.size(), [&](std::size_t k) {
    try {
      budget.poll();
      const SomeSides some(sides, proposed[k].rows);
      if (sides.cloud.sparse() == nullptr)
        confirmed[k] = confirm_overlap(sides, proposed[k].rows, budget);
      if (confirmed[k] || some.first.empty() || some.second.empty()) return;
      Separation answer = decide(some.sides(), budget);
      if (auto* overlap = std::get_if<Overlap>(&answer)) confirmed[k] = std::move(*overlap);
    } catch (const OutOfTime&) {
      // The others stand without it.
    }
  });
  std::vector<long> left(sides.size(), whole_share);
  for (std::size_t k = 0; k < proposed.size(); ++k) {
    std::optional<Overlap>& overlap = confirmed[k];
    long share = static_cast<long>(proposed[k].share * whole_share + 1e-3);
    for (const std::uint32_t row : proposed[k].rows) share = std::min(share, left[row]);
    if (!overlap || share <= 0) continue;
    for (const std::uint32_t row : proposed[k].rows) left[row] -= share;
    found.conflicts.push_back(std::move(*overlap));
    found.shares.push_back(share);
  }
}

ErrorEvidence search_errors(const Selection& own, const Budget& budget) {
  const Cloud cloud(own.points);
  const Sides sides{cloud, own.first, own.second};
  ErrorEvidence found{
      constant_plane(own.points.dimensions(), own.first.size() >= own.second.size())};
  const Budget fitting = budget.share(0.4);
  const std::vector<double> plane = plane_with_few_errors(sides, fitting);
  found.stopped = fitting.exhausted();
  if (std::optional<Hyperplane> exact = confirm_where_right(sides, plane))
    found.plane = std::move(*exact);
  const Budget packing = budget.share(0.7);
  const std::vector<SharedConflict> proposed = pack_conflicts(sides, plane, packing);
  found.stopped = found.stopped || packing.exhausted();
  confirm_conflicts(sides, proposed, found, budget.with_grace());
  if (!found.conflicts.empty() || PlaneFit(sides, plane).wrong.empty()) return found;
  // Doubles have seen neither a separator nor a conflict.
  try {
    Separation answer = decide(sides, budget);
    if (auto* exact = std::get_if<Hyperplane>(&answer)) return {std::move(*exact)};
    found.conflicts.push_back(std::get<Overlap>(std::move(answer)));
    found.shares.push_back(whole_share);
  } catch (const OutOfTime&) {
    found.stopped = true;
  }
  return found;
}

/// What `search` finds on some of the points, as evidence about them all.
template <class Search>
ErrorEvidence on_some(const Coordinates& points, const Rows& first, const Rows& second,
                      const Search& search) {
  if (first.empty() || second.empty()) return {constant_plane(points.dimensions(), second.empty())};
  const Selection some(points, first, second);
  ErrorEvidence found = search(some);
  some.restore(found.plane.weights);
  for (Overlap& conflict : found.conflicts) some.restore(conflict);
  return found;
}

ErrorEvidence search_core(const Selection& all, const Budget& budget) {
  if (!all.columns) return search_errors(all, budget);
  const Peeling peeling(all);
  ErrorEvidence found = on_some(all.points, peeling.first, peeling.second,
                                [&](const Selection& core) { return search_errors(core, budget); });
  peeling.extend(found.plane);
  return found;
}

ErrorEvidence search_without_twins(const Selection& all, const Budget& budget) {
  const Rows equals = first_equal_rows(all.points);
  std::vector<Rows> waiting(all.first.size());
  for (const std::uint32_t row : all.first) waiting[equals[row]].push_back(row);
  std::vector<Overlap> twins;
  Rows second;
  for (const std::uint32_t row : all.second) {
    if (equals[row] >= waiting.size() || waiting[equals[row]].empty()) {
      second.push_back(row);
      continue;
    }
    twins.push_back({single_point(waiting[equals[row]].back()), single_point(row)});
    waiting[equals[row]].pop_back();
  }
  Rows first;
  for (const Rows& rows : waiting) first.insert(first.end(), rows.begin(), rows.end());
  ErrorEvidence found = on_some(all.points, first, second,
                                [&](const Selection& rest) { return search_core(rest, budget); });
  std::ranges::move(twins, std::back_inserter(found.conflicts));
  found.shares.resize(found.conflicts.size(), whole_share);
  return found;
}

/// A point on the hyperplane would be wrong on either side, so the hyperplane steps off any, by
/// less than the distance to the next.
Rows settle_wrong_rows(const Selection& all, Hyperplane& plane) {
  const Integer& denominator = all.points.denominator();
  const IntegerVector values = project(all.points, run_of_rows(all.rows.size()), plane.weights);
  const Integer level = -plane.bias * denominator;
  Rows wrong;
  for (std::uint32_t row = 0; row < values.size(); ++row) {
    if ((values[row] >= level) != (row < all.first.size())) wrong.push_back(row);
  }
  if (std::ranges::find(values, level) == values.end()) return wrong;
  for (Integer& weight : plane.weights) weight *= 2 * denominator;
  plane.bias = 2 * denominator * plane.bias + 1;
  return wrong;
}

}  // namespace

std::size_t ErrorBounds::lower() const {
  Integer sum = shares.denominator - 1;
  for (const Integer& share : shares.numerators) sum += share;
  return Integer(sum / shares.denominator).get_ui();
}

ErrorBounds bound_errors(const Coordinates& coordinates, const Rows& first, const Rows& second,
                         const Overlap& known, const Budget& budget) {
  const Selection all(coordinates, first, second);
  ErrorEvidence found = search_without_twins(all, budget);
  ErrorBounds bounds{std::move(found.plane),     all.columns, {},
                     std::move(found.conflicts), {},          found.stopped};
  bounds.wrong = settle_wrong_rows(all, bounds.hyperplane);
  all.restore(bounds.wrong);
  std::ranges::sort(bounds.wrong);
  if (bounds.columns) drop_zeros(bounds.hyperplane.weights, *bounds.columns);
  for (Overlap& conflict : bounds.conflicts) all.restore(conflict);
  if (bounds.conflicts.empty()) {
    bounds.conflicts = {known};
    found.shares = {whole_share};
  }
  IntegerVector shares(found.shares.begin(), found.shares.end());
  shares.emplace_back(whole_share);
  make_primitive(shares);
  bounds.shares = {{shares.begin(), shares.end() - 1}, shares.back()};
  return bounds;
}

}  // namespace hullproof
