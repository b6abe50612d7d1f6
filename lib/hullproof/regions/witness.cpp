#include "hullproof/regions/witness.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hullproof/floats/float_run.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/model/enclosing.hpp"

namespace hullproof {
namespace {

/// The float32 of the interval that is nearest to x; if it has none, any nearest number.
Rational float_within(double x, const Rational& least, const Rational& most) {
  Rational exact = std::clamp<Rational>(x, least, most);
  float nearest = static_cast<float>(exact.get_d());
  if (std::isfinite(nearest) && nearest < least) nearest = std::nextafter(nearest, INFINITY);
  if (std::isfinite(nearest) && nearest > most) nearest = std::nextafter(nearest, -INFINITY);
  return std::isfinite(nearest) && least <= nearest && nearest <= most ? nearest : exact;
}

std::optional<Witness> enclosed_witness(const FloatProblem& problem, Vector input,
                                        Vector hull_weights) try {
  const Box outputs = enclose(problem.graph, input, problem.graph.last());
  for (std::size_t k = 0; k < problem.cases.size(); ++k) {
    if (is_met_throughout(problem.cases[k], input, outputs))
      return Witness{std::move(input), middle_of(outputs), k, std::move(hull_weights)};
  }
  return std::nullopt;
} catch (const OutsideDomain&) {
  return std::nullopt;
}

}  // namespace

Vector convex_weights(std::span<const double> proposed) {
  if (proposed.empty()) return {1};
  double sum = 0;
  for (const double weight : proposed) sum += weight > 0 ? weight : 0;
  Vector weights;
  for (const double weight : proposed) {
    weights.emplace_back(
        weight > 0 && std::isfinite(sum) ? std::floor(weight / sum * 0x1p30) * 0x1p-30 : 0);
  }
  const Rational missing = 1 - std::accumulate(weights.begin(), weights.end(), Rational(0));
  *std::ranges::max_element(weights) += missing;
  return weights;
}

Vector mean_of(const Coordinates& points, const Vector& weights) {
  Vector centre(points.dimensions());
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] == 0) continue;
    const Vector point = points.point(row);
    for (std::size_t j = 0; j < centre.size(); ++j) centre[j] += weights[row] * point[j];
  }
  return centre;
}

std::optional<Witness> witness_at(const FloatProblem& problem, Vector input, Vector hull_weights) {
  if (problem.is_enclosed())
    return enclosed_witness(problem, std::move(input), std::move(hull_weights));
  for (const bool in_floats : {false, true}) {
    if (in_floats && !problem.precision) break;
    const std::optional<Vector> output =
        !in_floats ? evaluate(problem.graph, input)
                   : run_in_order(problem.graph, input, *problem.precision);
    for (std::size_t k = 0; output && k < problem.cases.size(); ++k) {
      const auto holds = [&](const Inequality& inequality) {
        return inequality.holds_at(input, *output);
      };
      if (!std::ranges::all_of(problem.cases[k], holds)) continue;
      if (!is_met_despite(Drift(problem.graph).at(input), problem.cases[k], input, *output))
        continue;
      return Witness{std::move(input), *output, k, std::move(hull_weights), in_floats};
    }
  }
  return std::nullopt;
}

bool lies_in(const Region& region, const RegionPoint& point) {
  if (!region.box.contains(point.input)) return false;
  if (!region.has_shape()) return true;
  const Vector centre = mean_of(region.hull.value(), point.hull_weights);
  for (std::size_t j = 0; j < centre.size(); ++j) {
    if (region.scale(j) == 0 && centre[j] != point.input[j]) return false;
  }
  return std::ranges::min(point.hull_weights) >= 0 &&
         region.squared_distance(centre, point.input) <= region.radius * region.radius;
}

std::optional<RegionPoint> point_near(const FloatProblem& problem, std::span<const double> input,
                                      std::span<const double> hull_weights) {
  const Region& region = problem.region;
  if (!std::ranges::all_of(input, [](double x) { return std::isfinite(x); })) return std::nullopt;
  Vector x(input.size());
  if (!region.has_shape()) {
    for (std::size_t j = 0; j < x.size(); ++j)
      x[j] = float_within(input[j], region.box.least[j], region.box.most[j]);
    return RegionPoint{std::move(x), Vector(region.hull ? 1 : 0, 1)};
  }
  const Vector weights = convex_weights(hull_weights);
  Vector centre = mean_of(region.hull.value(), weights);
  double squares = 0;
  for (std::size_t j = 0; j < x.size(); ++j) {
    if (problem.scales[j] > 0)
      squares += std::pow((input[j] - centre[j].get_d()) / problem.scales[j], 2);
  }
  const bool euclidean = region.norm == Norm::euclidean;
  // Rounding to float32 may leave the ball, so each further try starts further inside.
  for (const double inside : {1.0, 1 - 1e-6, 1 - 1e-4, 1 - 1e-2, 0.5}) {
    const double scale =
        euclidean && squares > 0 ? inside * std::min(1.0, problem.radius / std::sqrt(squares)) : 1;
    for (std::size_t j = 0; j < x.size(); ++j) {
      const double middle = centre[j].get_d();
      const Rational reach = region.radius * region.scale(j);
      x[j] = float_within(middle + scale * (input[j] - middle),
                          std::max<Rational>(region.box.least[j], centre[j] - reach),
                          std::min<Rational>(region.box.most[j], centre[j] + reach));
    }
    if (!euclidean || region.squared_distance(x, centre) <= region.radius * region.radius)
      return RegionPoint{std::move(x), weights};
  }
  return RegionPoint{std::move(centre), weights};
}

std::optional<Witness> witness_near(const FloatProblem& problem, std::span<const double> input,
                                    std::span<const double> hull_weights) {
  std::optional<RegionPoint> point = point_near(problem, input, hull_weights);
  if (!point) return std::nullopt;
  return witness_at(problem, std::move(point->input), std::move(point->hull_weights));
}

}  // namespace hullproof
