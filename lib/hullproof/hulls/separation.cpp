#include "hullproof/hulls/separation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hullproof/hulls/decide.hpp"
#include "hullproof/hulls/dense/active_set_search.hpp"
#include "hullproof/hulls/dense/caratheodory.hpp"
#include "hullproof/hulls/dense/newton_search.hpp"
#include "hullproof/hulls/dense/straightening.hpp"
#include "hullproof/hulls/exact_route.hpp"
#include "hullproof/hulls/exact_test.hpp"
#include "hullproof/hulls/sparse/sparse_search.hpp"
#include "hullproof/model/sparse_points.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// Whitens a sample of the points, mixed with the weighted support of an earlier attempt. Far
/// from the support, where the sides do not meet, the shape of the data matters little.
Frame frame_for(const Sides& sides, const Proposal& earlier, double sample_share) {
  const std::size_t n = sides.dimensions();
  // Whitening needs an n × n covariance: too large, or singular.
  if (n > 4096 || sides.size() < n) return {std::vector<double>(n), 1 / std::sqrt(n)};
  Rows positions = earlier.support;
  std::vector<double> weights = earlier.weights;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  // Eight points a dimension give a covariance that is right to a small factor, which is enough.
  const std::size_t count = std::min(sides.size(), 8 * n + 256);
  for (std::size_t k = 0; k < count; ++k) {
    positions.push_back(k * sides.size() / count);
    weights.push_back(total > 0 ? total * sample_share / count : 1);
  }
  return Frame::whitening(sides, positions, weights);
}

Proposal search_whitened(const Sides& sides, const Proposal& earlier, double sample_share,
                         const Budget& budget) {
  return ActiveSetSearch().run(sides, frame_for(sides, earlier, sample_share),
                               ActiveSetSearch::Goal::wide_plane, earlier.support, budget);
}

/// A sample costs little. It either overlaps, or gives a support that few passes over all the
/// points will complete.
Proposal search_from_sample(const Sides& sides, const Budget& budget) {
  // The samples cost a fifteenth of the whole together, and the last has over a hundred points a
  // dimension.
  constexpr std::size_t stride = 16;
  if (sides.size() < 2000 * (sides.dimensions() + 2)) return search_whitened(sides, {}, 1, budget);
  Rows positions;
  for (std::size_t k = 0; k < sides.size(); ++k) {
    if ((sides.is_first(k) ? k : k - sides.first.size()) % stride == 0) positions.push_back(k);
  }
  Proposal proposal = search_from_sample(SomeSides(sides, positions).sides(), budget);
  for (std::uint32_t& position : proposal.support) position = positions[position];
  return proposal.kind == Proposal::Kind::overlap ? proposal
                                                  : search_whitened(sides, proposal, 1, budget);
}

std::optional<Separation> confirm(const Sides& sides, Proposal& proposal, const Budget& budget) {
  if (proposal.kind == Proposal::Kind::plane) return confirm_plane(sides, proposal.plane);
  if (proposal.kind == Proposal::Kind::stalled) return std::nullopt;
  if (newton_pays(sides)) reduce_support(sides, proposal, budget);
  return confirm_overlap(sides, proposal.support, budget);
}

/// Whether many numbers of a sample are not their column's centre, but far too near it to be seen.
bool spans_many_magnitudes(const Sides& sides) {
  const std::size_t count = std::min<std::size_t>(sides.size(), 64);
  std::vector<double> point(sides.dimensions());
  std::size_t tiny = 0;
  for (std::size_t k = 0; k < count; ++k) {
    sides.cloud.load(sides.row(k * sides.size() / count), point.data());
    tiny += std::ranges::count_if(point, [](double x) { return x != 0 && std::abs(x) < 1e-7; });
  }
  return 10 * tiny > count * point.size();
}

/// Where a column spans more orders of magnitude than a double has digits, as confident
/// probabilities do, all that happens near its small end is lost in the cloud. Measured from one
/// side, and in that side's own units, it is plain, and the far points are only directions.
std::optional<Separation> settle_from_one_side(const Sides& sides, bool with_overlap,
                                               const Budget& budget) {
  const Selection own(sides.cloud.exact(), sides.first, sides.second);
  const Coordinates points = in_full(own.points);
  const Cloud cloud(points, own.first.size() <= own.second.size() ? own.first : own.second);
  const Sides near{cloud, own.first, own.second};
  const std::size_t n = near.dimensions();
  const Proposal proposal = ActiveSetSearch().run(near, {std::vector<double>(n), 1 / std::sqrt(n)},
                                                  ActiveSetSearch::Goal::wide_plane, {}, budget);
  std::optional<Separation> answer;
  if (proposal.kind == Proposal::Kind::plane) answer = confirm_plane(near, proposal.plane);
  if (proposal.kind == Proposal::Kind::overlap && with_overlap)
    answer = confirm_overlap(near, proposal.support, budget);
  if (answer) own.restore(*answer);
  return answer;
}

Separation settle(const Sides& sides, Proposal proposal, int straightenings, const Budget& budget);

/// An invertible linear map changes neither the verdict nor the weights of a common point. If
/// `focus` has a support, the search looks closely at that.
Separation settle_mapped(const Sides& sides, const Layer& map, const Proposal& focus,
                         int straightenings, const Budget& budget) {
  Rows rows(sides.size());
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = sides.row(k);
  const Coordinates images = evaluate(map, sides.cloud.exact().select(rows));
  const Cloud cloud(images, focus.support);
  std::iota(rows.begin(), rows.end(), 0);
  const Sides mapped{cloud, RowSpan(rows).first(sides.first.size()),
                     RowSpan(rows).last(sides.second.size())};
  Proposal proposal =
      focus.support.empty() ? propose(mapped, budget) : search_whitened(mapped, focus, 0, budget);
  Separation answer = settle(mapped, std::move(proposal), straightenings, budget);
  if (auto* overlap = std::get_if<Overlap>(&answer)) {
    for (Combination* side : {&overlap->first, &overlap->second}) {
      for (std::uint32_t& row : side->rows) row = sides.row(row);
    }
    return answer;
  }
  IntegerVector normal(map.inputs);
  for (std::size_t j = 0; j < map.units.size(); ++j) {
    for (const Term& term : map.units[j].terms)
      normal[term.input] += std::get<Hyperplane>(answer).weights[j] * term.weight.get_num();
  }
  return confirm_normal(sides.cloud.exact(), sides.first, sides.second, normal).value();
}

Separation settle(const Sides& sides, Proposal proposal, int straightenings, const Budget& budget) {
  if (auto answer = confirm(sides, proposal, budget)) return std::move(*answer);
  if (spans_many_magnitudes(sides)) {
    if (auto answer = settle_from_one_side(sides, true, budget)) return std::move(*answer);
  }
  if (const std::optional<Layer> map = straightenings > 0 ? straightening(sides) : std::nullopt) {
    return settle_mapped(sides, *map, {}, straightenings - 1, budget);
  }
  // The frame moves from the whole cloud towards the last support, and magnifies a thin gap there.
  for (const double sample_share : {1.0, 1e-4, 1e-10}) {
    proposal = search_whitened(sides, proposal, sample_share, budget);
    if (auto answer = confirm(sides, proposal, budget)) return std::move(*answer);
  }
  // Hulls that almost touch along a face: only the points near it lie in a thin slab.
  const SomeSides support(sides, proposal.support);
  if (straightenings > 0 && !support.first.empty() && !support.second.empty()) {
    if (const std::optional<Layer> map = straightening(support.sides())) {
      return settle_mapped(sides, *map, proposal, straightenings - 1, budget);
    }
  }
  return exact_route(sides, proposal.support, Route::glpk_basis, budget);
}

}  // namespace

Proposal propose(const Sides& sides, const Budget& budget) {
  if (sides.cloud.sparse() != nullptr) return {};
  return newton_pays(sides) ? newton_search(sides, budget) : search_from_sample(sides, budget);
}

Separation decide(const Sides& sides, Proposal proposal, const Budget& budget) {
  if (sides.cloud.sparse() != nullptr) {
    const Selection own(sides.cloud.exact(), sides.first, sides.second);
    Separation answer = decide_sparse(own, budget);
    own.restore(answer);
    return answer;
  }
  // Each straightening gains up to 50 bits; data that needs more goes to the exact route.
  return settle(sides, std::move(proposal), 3, budget);
}

Separation decide_if_easy(const Sides& sides, Proposal proposal, const Budget& budget) {
  // In few dimensions the exact route is quick.
  if (sides.cloud.sparse() != nullptr || sides.dimensions() < 32 || !spans_many_magnitudes(sides))
    return decide(sides, std::move(proposal), budget);
  if (proposal.kind == Proposal::Kind::plane) {
    if (std::optional<Hyperplane> plane = confirm_plane(sides, proposal.plane)) return *plane;
  }
  return settle_from_one_side(sides, false, budget).value_or(Undecided{});
}

Separation decide(const Sides& sides, const Budget& budget) {
  budget.poll();
  return decide(sides, propose(sides, budget), budget);
}

Separation separate(const Coordinates& coordinates, const Rows& first, const Rows& second,
                    const Budget& budget, Route route) {
  for (const Rows* rows : {&first, &second}) {
    if (rows->empty()) throw InputError("a set to separate is empty");
    if (std::ranges::max(*rows) >= coordinates.size()) throw InputError("a row is out of range");
  }
  const Cloud cloud(coordinates);
  const Sides sides{cloud, first, second};
  try {
    return route == Route::floating_point || cloud.sparse() != nullptr
               ? decide(sides, budget)
               : exact_route(sides, {}, route, budget);
  } catch (const OutOfTime&) {
    return Undecided{};
  }
}

Vector point_of(const Coordinates& coordinates, const Combination& combination) {
  Vector point;
  for (std::size_t j = 0; j < coordinates.dimensions(); ++j) {
    Integer sum = 0;
    for (std::size_t k = 0; k < combination.rows.size(); ++k) {
      sum += combination.weights.numerators[k] * coordinates.numerator(combination.rows[k], j);
    }
    point.push_back(fraction(sum, combination.weights.denominator * coordinates.denominator()));
  }
  return point;
}

}  // namespace hullproof
