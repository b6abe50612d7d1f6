// Means and clusters of points in the cloud, which steer the search for parts.
#pragma once

#include <utility>

#include "hullproof/hulls/dense/cloud.hpp"

namespace hullproof {

/// The origin for no rows.
std::vector<double> centroid(const Cloud& cloud, RowSpan rows);
double squared_length_between(std::span<const double> left, std::span<const double> right);
/// The sum of the squared distances to the centroid.
double scatter(const Cloud& cloud, RowSpan rows);
/// Two or more rows as two clusters, by Lloyd's method. Neither is empty.
std::pair<Rows, Rows> bisect(const Cloud& cloud, const Rows& rows);

}  // namespace hullproof
