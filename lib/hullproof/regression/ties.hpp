// Which rows cancel under positive weights? Nothing here is a verdict.
#pragma once

#include "hullproof/regression/float_rows.hpp"

namespace hullproof {

/// One of the two answers, or neither if the search has stalled.
struct TieProposal {
  /// A point on which all the rows are positive.
  Eigen::VectorXd point = {};
  /// The positions of rows that cancel, mostly of all that can, and their weights.
  Rows tied = {};
  std::vector<double> weights = {};
};

/// `start` may be empty.
TieProposal propose_ties(const FloatRows& rows, const Eigen::VectorXd& start, const Budget& budget);

}  // namespace hullproof
