#pragma once

#include <Eigen/Core>

#include "hullproof/hulls/dense/proposal.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Whether the points that are left must span as much as all do.
enum class Rank { may_fall, kept };

/// Sets most of the positive weights to 0, and keeps the weighted sum of the points, which are the
/// rows. Returns some points that are a basis of all. No other point keeps a weight, unless the
/// rank is kept: then all of the basis do, and as few others as that takes.
std::vector<std::size_t> thin_out(const Eigen::MatrixXd& points, std::vector<double>& weights,
                                  Rank rank, const Budget& budget);

/// Cuts the support of a proposed overlap down to at most n + 2 points.
void reduce_support(const Sides& sides, Proposal& overlap, const Budget& budget);

}  // namespace hullproof
