#include "hullproof/regression/margin_loss.hpp"

namespace hullproof {
namespace {

using Eigen::ArrayXd;

ArrayXd pulls_at(const ArrayXd& margins) {
  return (1 + margins.max(0)).square().inverse() - 2 * margins.min(0);
}

}  // namespace

std::optional<Pulls> lower_loss(const FloatRows& rows, const ArrayXd& counts,
                                Eigen::VectorXd& point, ArrayXd& margins) {
  const ArrayXd pulls = pulls_at(margins);
  const ArrayXd slopes = 2 * (1 + margins.max(0)).cube().inverse();
  const std::optional<Eigen::VectorXd> step =
      rows.solve_normal(counts * slopes, rows.sum(counts * pulls));
  if (!step) return std::nullopt;
  const ArrayXd rates = rows.products(*step);
  // The whole step, or else about as much of it as lowers the loss.
  double length = 1;
  while (length > 1e-6 && !((counts * pulls_at(margins + 0.9 * length * rates) * rates).sum() > 0))
    length *= 0.7;
  point += length * *step;
  margins += length * rates;
  return Pulls{pulls, 1 - slopes * rates / pulls};
}

Eigen::VectorXd restart_from(const FloatRows& rows, const Eigen::VectorXd& earlier) {
  if (earlier.size() == 0) return Eigen::VectorXd::Zero(rows.columns());
  // Rows far on the wrong side would cut the first steps short.
  return earlier / std::max(1.0, -rows.products(earlier).minCoeff() / 4);
}

}  // namespace hullproof
