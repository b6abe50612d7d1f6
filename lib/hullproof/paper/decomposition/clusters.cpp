#include "hullproof/paper/decomposition/clusters.hpp"

#include <algorithm>
#include <numeric>

#include "hullproof/hulls/sparse/sparse_cloud.hpp"

namespace hullproof {
namespace {

std::vector<double> squared_distances(const Cloud& cloud, RowSpan rows,
                                      const std::vector<double>& centre) {
  std::vector<double> distances(rows.size());
  if (const SparseCloud* sparse = cloud.sparse()) {
    const double offset = std::inner_product(centre.begin(), centre.end(), centre.begin(), 0.0);
    for (std::size_t k = 0; k < rows.size(); ++k)
      distances[k] =
          sparse->squared_length(rows[k]) - 2 * sparse->dot(rows[k], centre.data()) + offset;
    return distances;
  }
  std::vector<double> point(cloud.dimensions());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    cloud.load(rows[k], point.data());
    distances[k] = squared_length_between(point, centre);
  }
  return distances;
}

/// The direction of most variance, by a few steps of the power method from the farthest point.
std::vector<double> principal_direction(const Cloud& cloud, const Rows& rows,
                                        const std::vector<double>& centre) {
  std::vector<double> values = squared_distances(cloud, rows, centre);
  std::vector<double> direction(centre.size());
  cloud.load(rows[std::ranges::max_element(values) - values.begin()], direction.data());
  for (std::size_t j = 0; j < centre.size(); ++j) direction[j] -= centre[j];
  // Power iteration. The direction only starts the bisection, so a rough one serves.
  for (int step = 0; step < 4; ++step) {
    cloud.project(rows, direction.data(), values.data());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
    for (double& value : values) value -= mean;
    std::ranges::fill(direction, 0);
    cloud.accumulate(rows, values.data(), direction.data());
  }
  return direction;
}

}  // namespace

std::vector<double> centroid(const Cloud& cloud, RowSpan rows) {
  std::vector<double> sum(cloud.dimensions());
  const std::vector<double> shares(rows.size(), 1.0 / std::max<std::size_t>(1, rows.size()));
  cloud.accumulate(rows, shares.data(), sum.data());
  return sum;
}

double squared_length_between(std::span<const double> left, std::span<const double> right) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t j = 0; j < left.size(); ++j) sum += (left[j] - right[j]) * (left[j] - right[j]);
  return sum;
}

double scatter(const Cloud& cloud, RowSpan rows) {
  const std::vector<double> distances = squared_distances(cloud, rows, centroid(cloud, rows));
  return std::accumulate(distances.begin(), distances.end(), 0.0);
}

std::pair<Rows, Rows> bisect(const Cloud& cloud, const Rows& rows) {
  // Points that rounding has made equal are still split, by position.
  const auto middle = rows.begin() + rows.size() / 2;
  std::pair<Rows, Rows> best({rows.begin(), middle}, {middle, rows.end()});
  if (rows.size() == 2) return best;
  std::vector<double> pivot = centroid(cloud, rows);
  std::vector<double> direction = principal_direction(cloud, rows, pivot);
  std::vector<double> values(rows.size());
  // Any split is valid, and the first few steps make most of the gain.
  for (int step = 0; step < 6; ++step) {
    cloud.project(rows, direction.data(), values.data());
    const double level = std::inner_product(pivot.begin(), pivot.end(), direction.begin(), 0.0);
    std::pair<Rows, Rows> halves;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      (values[k] > level ? halves.first : halves.second).push_back(rows[k]);
    }
    if (halves.first.empty() || halves.second.empty() || halves == best) break;
    best = std::move(halves);
    const std::vector<double> first = centroid(cloud, best.first);
    const std::vector<double> second = centroid(cloud, best.second);
    for (std::size_t j = 0; j < pivot.size(); ++j) {
      pivot[j] = (first[j] + second[j]) / 2;
      direction[j] = first[j] - second[j];
    }
  }
  return best;
}

}  // namespace hullproof
