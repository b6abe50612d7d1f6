#include "hullproof/paper/decomposition/insertion.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "hullproof/hulls/decide.hpp"
#include "hullproof/hulls/dense/newton_search.hpp"

namespace hullproof {

Host InsertionPlanner::survey(std::size_t part, const Rows& rows) {
  std::vector<std::pair<double, std::size_t>> crossed;
  margins_.resize(rows.size());
  for (std::size_t other = 0; other < draft_.parts.size(); ++other) {
    if (!draft_.foreign(part, other)) continue;
    const FloatPlane& plane = draft_.plane(part, other);
    if (!plane) {
      if (!draft_.parts[other].rows.empty()) crossed.emplace_back(0, other);
      continue;
    }
    cloud_.project(rows, plane->data(), margins_.data());
    const auto [lowest, highest] = std::ranges::minmax(margins_);
    const double margin = draft_.parts[part].label < draft_.parts[other].label
                              ? lowest + plane->back()
                              : -highest - plane->back();
    // A plane's own points have the margin 1. Newcomers must keep 1% of it, so that it stays
    // trusted.
    if (!(margin > 0.01)) crossed.emplace_back(margin, other);
  }
  charge(draft_.parts.size() * (20 + 0.3 * rows.size() * (cloud_.dimensions() + 8)));
  std::ranges::sort(crossed);
  Host host{part, {}, 0};
  for (const auto& [margin, other] : crossed) {
    host.obstacles.push_back(other);
    host.intrusion += std::log(2 - margin);
  }
  return host;
}

/// The old normal often serves with another threshold; if not, its worst points start the search.
FloatPlane InsertionPlanner::replane(const Sides& sides, const FloatPlane& old, std::uint32_t near,
                                     Proposal& failure) {
  const double n = cloud_.dimensions();
  charge(200 + 0.4 * sides.size() * (n + 8));
  Rows start;
  if (old) {
    margins_.resize(sides.size());
    sides.margins(old->data(), margins_.data());
    if (FloatPlane shifted = centred(sides, *old, margins_)) return shifted;
    start = smallest_below(margins_, std::numeric_limits<double>::infinity(),
                           ActiveSetSearch::pool_size(sides));
  }
  charge(2000 + 1.5 * sides.size() * (n + 8) + n * n * (100 + 0.6 * n));
  if (newton_pays(sides)) {
    failure = propose(sides, budget_);
    // A search that stalls has gone through all its rounds.
    if (failure.kind == Proposal::Kind::stalled) charge(40 * n * n * (100 + 0.6 * n));
  } else {
    std::vector<double> centre(cloud_.dimensions());
    cloud_.load(near, centre.data());
    // The planes of a part meet near the newcomer, so the frame is centred there and magnified.
    failure = search_.run(sides, {std::move(centre), 8}, ActiveSetSearch::Goal::any_plane,
                          std::move(start), budget_);
  }
  return failure.kind == Proposal::Kind::plane ? centred(sides, failure.plane) : nullptr;
}

/// A heavy point of the overlap is the likeliest to end it by leaving.
std::optional<std::size_t> InsertionPlanner::cheapest(const Sides& sides, const Proposal& overlap,
                                                      std::uint32_t staying,
                                                      const std::vector<double>& prices) {
  std::optional<std::size_t> best;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t k = 0; k < overlap.support.size(); ++k) {
    const std::uint32_t row = sides.row(overlap.support[k]);
    const double score = (prices[row] + uniform()) / std::sqrt(overlap.weights[k]);
    if (row != staying && score < least) {
      least = score;
      best = overlap.support[k];
    }
  }
  return best;
}

Insertion InsertionPlanner::plan(const Host& host, const Rows& rows,
                                 const std::vector<double>& prices, double limit) {
  // Each ejected point needs a home in turn, so a larger push seldom ends with fewer homeless.
  constexpr std::size_t most_ejected = 6;
  Insertion insertion{host.part, {}, {}, 0, false};
  Rows own = draft_.parts[host.part].rows;
  own.insert(own.end(), rows.begin(), rows.end());
  for (const std::size_t other : host.obstacles) {
    const bool own_first = draft_.parts[host.part].label < draft_.parts[other].label;
    Rows foreign = draft_.parts[other].rows;
    FloatPlane plane;
    while (!foreign.empty()) {
      const Sides sides{cloud_, own_first ? own : foreign, own_first ? foreign : own};
      Proposal overlap;
      plane = replane(sides, draft_.plane(host.part, other), rows.front(), overlap);
      if (plane) break;
      if (limit == 0 || insertion.ejected.size() == most_ejected) return insertion;
      const std::optional<std::size_t> leaving = cheapest(sides, overlap, rows.front(), prices);
      if (!leaving) return insertion;
      const std::uint32_t row = sides.row(*leaving);
      insertion.price += prices[row];
      if (insertion.price >= limit) return insertion;
      const bool is_own = sides.is_first(*leaving) == own_first;
      insertion.ejected.emplace_back(is_own ? host.part : other, row);
      std::erase(is_own ? own : foreign, row);
    }
    insertion.planes.emplace_back(other, std::move(plane));
  }
  insertion.complete = true;
  return insertion;
}

}  // namespace hullproof
