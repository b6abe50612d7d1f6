// Can a linear form be negative where all the rows are positive? Nothing here is a verdict. Each
// search starts from a `centre`, on which the rows and the forms are all positive.
#pragma once

#include "hullproof/regression/float_rows.hpp"

namespace hullproof {

/// A point on which the rows are positive and many of the forms negative, or else the centre.
Eigen::VectorXd turn_many(const FloatRows& rows, const Eigen::VectorXd& centre,
                          const FloatRows& forms, const Budget& budget);

/// One of the two answers, or neither if the search has stalled.
struct TurnProposal {
  /// The rows are positive on it, and the form is negative.
  Eigen::VectorXd point = {};
  /// The positions of independent rows of which the form is a positive sum.
  Rows support = {};
};

/// `margins` has the products of the rows with the centre. A step adds one row to the support.
TurnProposal turn_one(const FloatRows& rows, const Eigen::VectorXd& centre,
                      const Eigen::VectorXd& margins, const Eigen::VectorXd& form,
                      std::size_t most_steps, const Budget& budget);

}  // namespace hullproof
