#include "hullproof/regions/pairs/gains.hpp"

namespace hullproof {
namespace {

/// By change. An error in a gain's weight is multiplied by the limit, and so is within the errors.
Eigen::VectorXd rooms_of(const ChangeModel& model, const Eigen::MatrixXd& gains, double step) {
  const Eigen::Index k = model.loose();
  const double roundings = step * (k + 1.0) * (model.on_inputs.cols() + model.reaches.sum() + 1);
  return (model.errors.head(model.changes()) + gains * model.errors.tail(k)).array() + roundings;
}

}  // namespace

Eigen::MatrixXd gains_of(const ChangeModel& model) {
  const Eigen::Index m = model.changes();
  Eigen::MatrixXd gains = model.on_loose.topRows(m).cwiseAbs();
  for (Eigen::Index q = model.loose(); q-- > 0;)
    gains.leftCols(q).noalias() += gains.col(q) * model.on_loose.row(m + q).head(q).cwiseAbs();
  return gains;
}

double most_on_cube(const ChangeModel& model, const Eigen::MatrixXd& gains, double step) {
  const auto direct = model.on_inputs.topRows(model.changes()).array();
  const auto limits = model.on_inputs.bottomRows(model.loose());
  const Eigen::ArrayXXd radii = gains * limits.cwiseAbs();
  const Eigen::MatrixXd points = (direct / (radii + 1e-300)).min(1).max(-1);
  const Eigen::VectorXd most =
      direct.abs().max(radii).rowwise().sum().matrix() +
      (points * limits.transpose()).cwiseAbs().cwiseProduct(gains).rowwise().sum();
  return (most * (1 + 1e-6) + rooms_of(model, gains, step)).maxCoeff();
}

double most_along(const ChangeModel& model, const Eigen::MatrixXd& gains, Eigen::Index column,
                  double sign, double step) {
  const double radius =
      gains.row(0).dot(model.on_inputs.col(column).tail(model.loose()).cwiseAbs());
  return sign * model.on_inputs(0, column) + radius * (1 + 1e-6) + rooms_of(model, gains, step)[0];
}

}  // namespace hullproof
