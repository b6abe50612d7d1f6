// Matrix products give every squared distance up to a known error. Only the pairs that may be the
// nearest are then measured exactly.
#include "hullproof/paper/wide/class_distances.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/hulls/margin/float_band.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// For each point, about its squared distance from the nearest of another class.
std::vector<double> foreign_squares(const Eigen::Map<const Eigen::MatrixXd>& x,
                                    const Points& points, const Budget& budget) {
  const Eigen::VectorXd squares = x.colwise().squaredNorm();
  std::vector<double> least(points.size(), HUGE_VAL);
  // A tile of products stays in the cache.
  constexpr Eigen::Index tile = 256;
  parallel_blocks(points.size(), tile, [&](Eigen::Index begin, Eigen::Index end) {
    for (Eigen::Index from = 0; from < x.cols(); from += tile) {
      budget.poll();
      const Eigen::MatrixXd products =
          x.middleCols(from, std::min(tile, x.cols() - from)).transpose() *
          x.middleCols(begin, end - begin);
      for (Eigen::Index i = begin; i < end; ++i) {
        for (Eigen::Index j = from; j < from + products.rows(); ++j) {
          const double square = squares[i] + squares[j] - 2 * products(j - from, i - begin);
          if (square < least[i] && points.labels()[i] != points.labels()[j]) least[i] = square;
        }
      }
    }
  });
  return least;
}

}  // namespace

const NearestPair& ClassDistances::least() const {
  return *std::ranges::min_element(nearest, {}, &NearestPair::squared);
}

void require_few_pairs(const Points& points) {
  // Some minutes of products on two cores. A pair costs as much as 32 of them besides.
  const auto most = static_cast<std::size_t>(std::sqrt(4e12 / (points.dimensions() + 32.0)));
  if (points.size() <= most) return;
  throw InputError(fmt::format(
      "{} measures every pair of points, and takes at most {} of {} dimensions; take a sample",
      flag("wide"), most, points.dimensions()));
}

ClassDistances class_distances(const Points& points, const Budget& budget) {
  budget.progress("measuring the distance between the classes");
  const IsometricCloud rows(points.coordinates());
  const auto x = columns_of(rows);
  std::vector<double> squares = foreign_squares(x, points, budget);
  // Twice the error of a square, which is a sum of products of two points.
  const double slack = 16 * rows.error() * x.colwise().norm().maxCoeff();
  ClassDistances distances{std::vector<NearestPair>(points.classes()), 0};
  parallel_for(points.classes(), [&](std::size_t label) {
    double limit = HUGE_VAL;
    for (const std::uint32_t row : points.rows_of(label)) limit = std::min(limit, squares[row]);
    limit += slack;
    const Rows rest = points.rows_outside(label);
    std::optional<NearestPair> best;
    for (const std::uint32_t own : points.rows_of(label)) {
      if (squares[own] > limit) continue;
      budget.poll();
      const Vector point = points.coordinates().point(own);
      for (const std::uint32_t foreign : rest) {
        if ((x.col(own) - x.col(foreign)).squaredNorm() > limit) continue;
        Rational square = squared_distance(point, points.coordinates().point(foreign));
        if (!best || square < best->squared) best = {own, foreign, std::move(square)};
      }
    }
    distances.nearest[label] = std::move(best).value();
  });
  const auto middle = squares.begin() + static_cast<std::ptrdiff_t>(squares.size() / 2);
  std::ranges::nth_element(squares, middle);
  distances.usual = std::max<Rational>(std::sqrt(std::max(*middle, 0.0)) * rows.unit(),
                                       root_towards(Towards::above, distances.least().squared, 8));
  return distances;
}

}  // namespace hullproof
