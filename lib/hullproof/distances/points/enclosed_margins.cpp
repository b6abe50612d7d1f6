#include "hullproof/distances/points/enclosed_margins.hpp"

#include <algorithm>
#include <atomic>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/hulls/margin/float_band.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// Squares that are within 1%, with room for the rounding.
constexpr double band_tolerance = 0.004;

std::optional<IsometricCloud> float_images(const Graph& graph, std::size_t node,
                                           const Points& points, const Budget& budget) {
  // A gigabyte of floats.
  if (graph[node].width * points.size() > 1 << 28) return std::nullopt;
  IsometricCloud images(points.size(), graph[node].width, [&](const Rows& rows) {
    return evaluate(graph, points.coordinates().select(rows), node, budget);
  });
  if (!std::isfinite(images.error())) return std::nullopt;
  return images;
}

/// The weights, rounded to 48 bits, and the point that they give.
std::pair<Combination, Eigen::VectorXd> rounded_point(const IsometricCloud& images,
                                                      const Rows& rows,
                                                      const std::vector<double>& weights) {
  Combination combination{{}, {{}, 0}};
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(images.dimensions());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const double weight = std::round(0x1p48 * weights[k]);
    if (weight <= 0) continue;
    combination.rows.push_back(rows[k]);
    combination.weights.denominator += combination.weights.numerators.emplace_back(weight);
    images.accumulate({&rows[k], 1}, &weight, sum.data());
  }
  sum /= combination.weights.denominator.get_d();
  return {std::move(combination), std::move(sum)};
}

/// Leaves the finding undecided if the band is no wider than the errors.
void enclose(const IsometricCloud& images, const Rows& first, const Rows& second,
             const FloatBand& band, Finding& finding) {
  if (band.width <= 0) return;
  // The fewest bits, of those that a float32 or a float64 holds, that keep the band.
  for (const int bits : {24, 53}) {
    IntegerVector normal = rounded_direction(band.normal, bits);
    Eigen::VectorXd direction(images.dimensions());
    std::ranges::transform(normal, direction.begin(), [](const Integer& n) { return n.get_d(); });
    const double length = direction.norm();
    direction /= length;
    const auto [above, below] = inner_edges({images, first, second}, direction);
    if (bits == 24 && above - below < (1 - band_tolerance / 16) * band.width) continue;
    // Each side has an error, and the normal's length one of the same size.
    const double width = above - below - 4 * images.error();
    if (width <= 0) return;
    auto [first_weights, p] = rounded_point(images, band.rows[0], band.weights[0]);
    auto [second_weights, q] = rounded_point(images, band.rows[1], band.weights[1]);
    const auto square = [&](Towards side, double value) {
      return decimal_towards(side, Rational(value) * value * images.unit() * images.unit(), 8);
    };
    finding.margin = {square(Towards::below, width),
                      square(Towards::above, (p - q).norm() + 4 * images.error()), normal,
                      std::move(first_weights), std::move(second_weights)};
    Rational middle = Rational(length * (above + below) / 2) * images.unit();
    for (std::size_t j = 0; j < normal.size(); ++j) middle += normal[j] * images.origin()[j];
    // The bias is an integer, so the band must be a few of those wide.
    const Integer factor = Integer(4 / (Rational(length * width) * images.unit())) + 1;
    for (Integer& weight : normal) weight *= factor;
    finding.margin->normal = normal;
    finding.separation = Hyperplane{std::move(normal), -nearest_integer(middle * factor)};
    return;
  }
}

}  // namespace

std::vector<Question> margin_questions(const Points& points) {
  return points.classes() == 2 ? every_pair(points) : each_against_the_rest(points);
}

std::vector<Finding> enclosed_margins(const Graph& graph, std::size_t node, const Points& points,
                                      const Budget& budget) {
  std::vector<Finding> findings = undecided_findings(margin_questions(points));
  try {
    const std::optional<IsometricCloud> images = float_images(graph, node, points, budget);
    if (!images) return findings;
    parallel_for(findings.size(), [&](std::size_t k) {
      const Rows& first = points.rows_of(k);
      const Rows second = points.rows_outside(k);
      const BandGoal goal{band_tolerance, HUGE_VAL, images->error()};
      enclose(*images, first, second, widest_band({*images, first, second}, goal, budget),
              findings[k]);
      if (is_closely_enclosed(findings[k]) || images->doubles().empty()) return;
      enclose(*images, first, second, widest_thin_band({*images, first, second}, goal, budget),
              findings[k]);
    });
  } catch (const OutOfTime&) {
    // The margins so far stand by themselves.
  }
  return findings;
}

bool is_closely_enclosed(const Finding& finding) {
  return finding.margin && 100 * finding.margin->upper <= 101 * finding.margin->lower;
}

bool has_margin_below(const Rational& square, const Graph& graph, std::size_t node,
                      const Points& points, const Budget& budget) {
  const std::optional<IsometricCloud> images = float_images(graph, node, points, budget);
  if (!images) return false;
  const double width = Rational(root_towards(Towards::below, square, 8) / images->unit()).get_d() -
                       4 * images->error();
  std::atomic<bool> found = false;
  parallel_for(margin_questions(points).size(), [&](std::size_t k) {
    if (found) return;
    const FloatBand band = widest_band({*images, points.rows_of(k), points.rows_outside(k)},
                                       {band_tolerance, width, width}, budget);
    if (band.distance < width) found = true;
  });
  return found;
}

}  // namespace hullproof
