// Newton's method on a loss like that of the regression itself. A row with the margin t pulls with
// the weight y = (√(t² + 4) − t)/2, and at a minimum the rows cancel under those weights. For large
// t that is 1/t, so a step doubles the margin of each row that can be separated, while the others
// converge.
//
// The weights that a step predicts always cancel. They are near y for a row that has converged, and
// near 0 for one that is leaving, which tells the two kinds apart.
#include "hullproof/regression/ties.hpp"

namespace hullproof {
namespace {

using Eigen::ArrayXd;

ArrayXd roots_at(const ArrayXd& margins) { return (margins.square() + 4).sqrt(); }

ArrayXd pulls_at(const ArrayXd& margins) {
  const ArrayXd half = (roots_at(margins) + margins.abs()) / 2;
  return (margins > 0).select(half.inverse(), half);
}

/// The whole step, or else about as much of it as lowers the loss.
double step_length(const ArrayXd& margins, const ArrayXd& rates) {
  const auto falls = [&](double step) {
    return (pulls_at(margins + step * rates) * rates).sum() > 0;
  };
  double step = 1;
  while (step > 1e-6 && !falls(0.9 * step)) step *= 0.7;
  return step;
}

TieProposal follow_margins(const FloatRows& rows, Eigen::VectorXd point, int& steps_left,
                           const Budget& budget) {
  // The normal matrix holds the squares of the margins, so past this it loses the leaving rows.
  constexpr double largest_margin = 1e7;
  for (double tolerance = 0.25; steps_left-- > 0;) {
    budget.poll();
    const ArrayXd margins = rows.products(point);
    if (margins.minCoeff() > 0.5) return {std::move(point)};
    if (!(margins.maxCoeff() < largest_margin)) break;
    const ArrayXd pulls = pulls_at(margins);
    const ArrayXd roots = roots_at(margins);
    const std::optional<Eigen::VectorXd> step = rows.solve_normal(pulls / roots, rows.sum(pulls));
    if (!step) break;
    const ArrayXd rates = rows.products(*step);
    const ArrayXd kept = 1 - rates / roots;
    if (kept.minCoeff() > 0.25) {
      const ArrayXd weights = pulls * kept;
      return {{}, run_of_rows(rows.size()), {weights.begin(), weights.end()}};
    }
    point += step_length(margins, rates) * *step;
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
  // Some 25 steps double a margin up to its limit, and most searches take fewer.
  int steps_left = 150;
  return follow_margins(rows, start.size() > 0 ? start : Eigen::VectorXd::Zero(rows.columns()),
                        steps_left, budget);
}

}  // namespace hullproof
