#include "hullproof/regression/ties.hpp"

#include "hullproof/regression/margin_loss.hpp"

namespace hullproof {
namespace {

TieProposal follow_margins(const FloatRows& rows, Eigen::VectorXd point, int& steps_left,
                           const Budget& budget) {
  // A row that pulls less than this is lost in the normal matrix, and counts as having left.
  constexpr double least_weight = 1e-7;
  const Eigen::ArrayXd once = Eigen::ArrayXd::Ones(rows.size());
  Eigen::ArrayXd margins = rows.products(point);
  for (double tolerance = 0.25; steps_left-- > 0;) {
    budget.poll();
    if (margins.minCoeff() > 0.5) return {std::move(point)};
    const std::optional<Pulls> pulls = lower_loss(rows, once, point, margins);
    if (!pulls) break;
    const Eigen::ArrayXd kept = (pulls->weights < least_weight).select(0, pulls->kept);
    if (kept.minCoeff() > 0.25) {
      const Eigen::ArrayXd weights = pulls->weights * kept;
      return {{}, run_of_rows(rows.size()), {weights.begin(), weights.end()}};
    }
    const double doubt = kept.abs().min((kept - 1).abs()).maxCoeff();
    if (doubt >= tolerance || kept.maxCoeff() < 0.5) continue;
    // Rows beside a thin gap seem to stay too, but they do not cancel without the others.
    Rows staying = run_of_rows(rows.size());
    std::erase_if(staying, [&](std::uint32_t i) { return kept[i] < 0.5; });
    TieProposal inner = follow_margins(rows.select(staying), point, steps_left, budget);
    for (std::uint32_t& position : inner.tied) position = staying[position];
    if (!inner.tied.empty()) return inner;
    tolerance = doubt / 16;
  }
  return {};
}

}  // namespace

TieProposal propose_ties(const FloatRows& rows, const Eigen::VectorXd& start,
                         const Budget& budget) {
  // Most searches take under 20.
  int steps_left = 150;
  return follow_margins(rows, restart_from(rows, start), steps_left, budget);
}

}  // namespace hullproof
