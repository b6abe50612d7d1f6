#include "hullproof/hulls/errors/subset_trials.hpp"

#include <algorithm>
#include <limits>

#include "hullproof/hulls/dense/caratheodory.hpp"
#include "hullproof/hulls/dense/newton_search.hpp"
#include "hullproof/hulls/sparse/sparse_cloud.hpp"
#include "hullproof/hulls/sparse/sparse_search.hpp"

namespace hullproof {

double stored_numbers(const Sides& sides) {
  const SparseCloud* sparse = sides.cloud.sparse();
  return sides.size() * (sparse != nullptr ? static_cast<double>(sparse->stored()) / sparse->size()
                                           : sides.dimensions());
}

PlaneFit::PlaneFit(const Sides& sides, const std::vector<double>& plane) : margins(sides.size()) {
  sides.margins(plane.data(), margins.data());
  const double least = clear_margin(plane);
  for (std::uint32_t k = 0; k < margins.size(); ++k)
    (margins[k] > least ? right : wrong).push_back(k);
}

SubsetTrials::SubsetTrials(const Sides& sides, const Budget& budget, std::uint64_t stream)
    : sides_(sides),
      budget_(budget),
      frame_(std::vector<double>(sides.dimensions()), 4),
      random_(budget.seed + stream) {}

Proposal SubsetTrials::test_sparse(const Sides& some) {
  charge(1e5 + 300 * stored_numbers(some));
  const Selection own(some.cloud.exact(), some.first, some.second);
  const Separation answer = decide_sparse(own, budget_, Reach::quick);
  if (std::holds_alternative<Undecided>(answer)) return {};
  const auto* overlap = std::get_if<Overlap>(&answer);
  if (overlap == nullptr) return {Proposal::Kind::plane, {}, {}, {}};
  Rows support = overlap->first.rows;
  support.insert(support.end(), overlap->second.rows.begin(), overlap->second.rows.end());
  own.restore(support);
  const double size = support.size();
  charge(5 * size * size * size);
  return {Proposal::Kind::overlap, {}, support, std::vector<double>(support.size(), 1)};
}

Proposal SubsetTrials::test(const Rows& rows, const std::vector<double>& near) {
  budget_.poll();
  const SomeSides subset(sides_, rows);
  const Sides some = subset.sides();
  if (some.first.empty() || some.second.empty()) {
    std::vector<double> constant(some.dimensions() + 1);
    constant.back() = some.second.empty() ? 1 : -1;
    return {Proposal::Kind::plane, std::move(constant), {}, {}};
  }
  if (sides_.cloud.sparse() != nullptr) return test_sparse(some);
  const double n = some.dimensions();
  charge(3000 + 3 * some.size() * (n + 8) + n * n * (100 + 2 * n));
  margins_.resize(some.size());
  Proposal proposal;
  // A start near the answer keeps the active-set method ahead for longer than usual.
  if (n > 128 && newton_pays(some)) {
    proposal = newton_search(some, budget_);
    if (proposal.kind == Proposal::Kind::overlap) reduce_support(some, proposal, budget_);
  } else {
    some.margins(near.data(), margins_.data());
    proposal = search_.run(some, frame_, ActiveSetSearch::Goal::any_plane,
                           smallest_below(margins_, std::numeric_limits<double>::infinity(),
                                          ActiveSetSearch::pool_size(some)),
                           budget_);
  }
  for (std::uint32_t& position : proposal.support) position = some.row(position);
  if (proposal.kind != Proposal::Kind::plane) return proposal;
  some.margins(proposal.plane.data(), margins_.data());
  const double above = std::ranges::min(std::span(margins_).first(some.first.size()));
  const double below = std::ranges::min(std::span(margins_).last(some.second.size()));
  proposal.plane.back() += (below - above) / 2;
  if (!(above + below > 4 * clear_margin(proposal.plane))) proposal.kind = Proposal::Kind::stalled;
  return proposal;
}

}  // namespace hullproof
