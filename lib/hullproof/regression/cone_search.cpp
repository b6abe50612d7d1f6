#include "hullproof/regression/cone_search.hpp"

#include "hullproof/hulls/dense/nonnegative_fit.hpp"
#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/regression/margin_loss.hpp"

namespace hullproof {

// The opposites of the forms join the rows, and each step drops those that resist most.
Eigen::VectorXd turn_many(const FloatRows& rows, std::vector<SparseVector>& forms,
                          const Eigen::VectorXd& start, const Budget& budget) {
  constexpr int most_steps = 50;
  constexpr double dropped_share = 0.25;
  std::vector<SparseVector> opposites = forms;
  for (SparseVector& form : opposites) {
    for (SparseEntry& entry : form) entry.value = -entry.value;
  }
  FloatRows all = rows;
  all.append(opposites);
  Eigen::VectorXd point = restart_from(all, start);
  Eigen::ArrayXd margins = all.products(point);
  Eigen::ArrayXd counts = Eigen::ArrayXd::Ones(all.size());
  std::size_t left = forms.size();
  double due = 0;
  for (int step = 0; step < most_steps && lower_loss(all, counts, point, margins); ++step) {
    budget.poll();
    const Eigen::ArrayXd own = (counts > 0).select(margins, 1).tail(forms.size());
    const Rows resisting = smallest_below({own.data(), forms.size()}, 0, forms.size());
    if (resisting.empty() && margins.head(rows.size()).minCoeff() > 0.2) break;
    due += dropped_share * static_cast<double>(resisting.size());
    // The last form gets all the steps that are left.
    for (std::size_t k = 0; k < resisting.size() && due >= 1 && left > 1; ++k, --due, --left)
      counts[rows.size() + resisting[k]] = 0;
  }
  for (std::size_t k = 0; k < forms.size(); ++k) {
    if (counts[rows.size() + k] == 0) forms[k].clear();
  }
  std::erase_if(forms, [](const SparseVector& form) { return form.empty(); });
  return point;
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
