// Bounds on the change of one value from a model of changes (docs/pair-proofs.md, "Gains").
#pragma once

#include "hullproof/regions/pairs/change_model.hpp"

namespace hullproof {

/// A row for each change, and a column for each loose place.
Eigen::MatrixXd gains_of(const ChangeModel& model);

// Both leave room for the checker's roundings, on a grid of this step.

/// The most that a value changes, if no input changes by more than 1.
double most_on_cube(const ChangeModel& model, const Eigen::MatrixXd& gains, double step);
/// The most that `sign` times the first value changes, if the input of this column rises by 1.
double most_along(const ChangeModel& model, const Eigen::MatrixXd& gains, Eigen::Index column,
                  double sign, double step);

}  // namespace hullproof
