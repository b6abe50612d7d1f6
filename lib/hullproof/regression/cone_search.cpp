#include "hullproof/regression/cone_search.hpp"

#include "hullproof/hulls/dense/nonnegative_fit.hpp"
#include "hullproof/hulls/dense/proposal.hpp"

namespace hullproof {

// Karmarkar's method for the least sum of the forms that are still positive. Its points stay inside
// the cone, so any of them can be the answer.
Eigen::VectorXd turn_many(const FloatRows& rows, const Eigen::VectorXd& centre,
                          const FloatRows& forms, const Budget& budget) {
  // A step goes this share of the way to the nearest face.
  constexpr double reach = 0.8;
  constexpr int most_steps = 24;
  constexpr int patience = 4;
  Eigen::VectorXd point = centre;
  Eigen::VectorXd best = centre;
  Eigen::Index fewest = forms.size();
  for (int step = 0, idle = 0; step < most_steps && idle++ < patience && fewest > 0; ++step) {
    budget.poll();
    const Eigen::ArrayXd margins = rows.products(point);
    const Eigen::VectorXd unturned = (forms.products(point).array() >= 0).cast<double>();
    const std::optional<Eigen::VectorXd> descent =
        rows.solve_normal(margins.square().inverse(), -forms.sum(unturned));
    if (!descent) break;
    // Shrinking the whole point lowers the forms too, but turns none.
    const Eigen::ArrayXd rates = rows.products(*descent).array() / margins;
    const double fastest = rates.mean() - rates.minCoeff();
    if (!(fastest > 1e-9 * rates.abs().maxCoeff())) break;
    point += reach / fastest * (*descent - rates.mean() * point);
    if (const Eigen::Index left = (forms.products(point).array() >= 0).count(); left < fewest) {
      fewest = left;
      best = point;
      idle = 0;
    }
  }
  return best;
}

// Fits (0, 1) with the columns (row, 0) and (−form, 1). If a residual (r, s) is left, then no row
// is positive on r, and the form is s. So −r, with a little of the centre, is the point.
TurnProposal turn_one(const FloatRows& rows, const Eigen::VectorXd& centre,
                      const Eigen::VectorXd& margins, const Eigen::VectorXd& form,
                      std::size_t most_steps, const Budget& budget) {
  constexpr std::size_t pool_size = 64;
  const auto n = static_cast<Eigen::Index>(rows.columns());
  NonnegativeFit fit;
  fit.reset(n + 1);
  Eigen::VectorXd column(n + 1);
  column << -form, 1;
  fit.add(rows.size(), column.data());
  const auto residual = [&] { return Eigen::VectorXd::Map(fit.residual().data(), n); };
  for (double before = 1; fit.squared_residual() > 1e-24;) {
    budget.poll();
    if (!(fit.squared_residual() < before) || most_steps == 0) return {};
    before = fit.squared_residual();
    fit.clean_residual();
    Eigen::VectorXd rest = residual();
    // With this much of the centre, the form is still −s/2.
    const double share = before / (2 * form.dot(centre));
    const Eigen::VectorXd slack = share / 2 * margins - rows.products(rest);
    Rows pool = smallest_below({slack.data(), rows.size()}, 0, pool_size);
    if (pool.empty()) return {share * centre - rest};
    for (std::size_t count = (pool.size() + 1) / 2; count > 0 && most_steps > 0; --count) {
      const auto gain = [&](std::uint32_t i) { return rows.product(i, rest); };
      const auto next = std::ranges::max_element(pool, {}, gain);
      if (!(gain(*next) > 1e-6 * fit.squared_residual()) || fit.squared_residual() < 1e-24) break;
      column << rows.row(*next), 0;
      fit.add(*next, column.data());
      pool.erase(next);
      rest = residual();
      --most_steps;
    }
  }
  Rows support = fit.ids();
  std::erase(support, rows.size());
  return {{}, std::move(support)};
}

}  // namespace hullproof
