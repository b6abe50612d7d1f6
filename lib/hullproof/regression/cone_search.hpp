// Can a linear form be negative where all the rows are positive? Nothing here is a verdict.
#pragma once

#include "hullproof/regression/float_rows.hpp"

namespace hullproof {

/// Seeks a point on which the rows are positive and many of the forms negative. It drops the forms
/// that it gives up, and `start` may be empty.
Eigen::VectorXd turn_many(const FloatRows& rows, std::vector<SparseVector>& forms,
                          const Eigen::VectorXd& start, const Budget& budget);

/// One of the two answers, or neither if the search has stalled.
struct TurnProposal {
  /// The rows are positive on it, and the form is negative.
  Eigen::VectorXd point = {};
  /// The positions of independent rows of which the form is a positive sum.
  Rows support = {};
};

/// The form is positive on `centre`, and so are the rows, whose products with it are `margins`. A
/// step adds one row to the support.
TurnProposal turn_one(const FloatRows& rows, const Eigen::VectorXd& centre,
                      const Eigen::VectorXd& margins, const Eigen::VectorXd& form,
                      std::size_t most_steps, const Budget& budget);

}  // namespace hullproof
