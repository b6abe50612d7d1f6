// Layers whose spectral norms are below 1 can be completed to orthogonal ones, and the new units
// only widen a margin. So the layers are tuned in floats, then shrunk a little, rounded and
// completed.
#include "hullproof/paper/wide/wide_cascade.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "hullproof/distances/points/enclosed_margins.hpp"
#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/hulls/margin/float_band.hpp"
#include "hullproof/model/graph.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/model/unit_algebra.hpp"
#include "hullproof/paper/orthogonal/completed_cascade.hpp"
#include "hullproof/paper/wide/margin_training.hpp"

namespace hullproof {
namespace {

/// A bias of `bits` significant bits. It has none far below `scale`, where they would only lengthen
/// every later number.
Rational rounded_bias(const Rational& bias, int bits, const Rational& scale) {
  long exponent = binary_exponent(std::max<Rational>(abs(bias), scale)) + 1;
  if (abs(bias) < power_of_two(exponent - 1)) --exponent;
  return nearest_multiple(bias, power_of_two(exponent - bits));
}

double largest_singular_value(const Eigen::MatrixXd& a) {
  const Eigen::MatrixXd gram =
      a.rows() < a.cols() ? Eigen::MatrixXd(a * a.transpose()) : Eigen::MatrixXd(a.transpose() * a);
  return std::sqrt(Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(gram).eigenvalues().maxCoeff());
}

/// The trained function of the exact points, times a factor, with hidden layers of this norm.
Network rounded_network(const TrainedLayers& layers, const IsometricCloud& rows,
                        const Rational& gap, int bits, double norm) {
  Network network;
  double factor = 1;
  for (const TrainedLayer& trained : layers) {
    const bool is_last = &trained == &layers.back();
    const double own = is_last ? 0.5 : norm / largest_singular_value(trained.weights);
    factor *= own;
    Layer layer{static_cast<std::size_t>(trained.weights.cols()),
                {},
                is_last ? Activation::linear : Activation::bidirectional};
    for (Eigen::Index u = 0; u < trained.weights.rows(); ++u) {
      Vector weights;
      for (const double weight : trained.weights.row(u))
        weights.push_back(nearest_multiple(own * weight, power_of_two(-bits)));
      Rational bias = factor * trained.bias[u] * rows.unit();
      if (network.layers.empty()) bias -= dot(weights, rows.origin());
      layer.units.push_back(dense_unit(weights, rounded_bias(bias, bits, gap)));
    }
    if (is_last && layer.units.size() == 1) layer.units.push_back(scaled(layer.units[0], -1));
    network.layers.push_back(std::move(layer));
  }
  return network;
}

/// The least value of an output on its class, and the greatest on the rest.
struct ScoreBand {
  Rational own;
  Rational rest;
};

std::vector<ScoreBand> score_bands(const Network& network, const Points& points,
                                   const Budget& budget) {
  const Graph graph = graph_of(network);
  const Coordinates scores = evaluate(graph, points.coordinates(), graph.last(), budget);
  std::vector<ScoreBand> bands;
  for (std::size_t k = 0; k < points.classes(); ++k) {
    IntegerVector own;
    IntegerVector rest;
    for (std::size_t row = 0; row < points.size(); ++row)
      (points.labels()[row] == k ? own : rest).push_back(scores.numerator(row, k));
    bands.push_back({fraction(std::ranges::min(own), scores.denominator()),
                     fraction(std::ranges::max(rest), scores.denominator())});
  }
  return bands;
}

/// Whether the threshold 0 lies in the middle half of the band.
bool is_centred(const ScoreBand& band) {
  return 2 * abs(band.own + band.rest) < band.own - band.rest;
}

std::optional<OrthogonalCascade> trained_cascade(const Points& points,
                                                 const ClassDistances& distances, double effort,
                                                 const Budget& budget) {
  const IsometricCloud rows(points.coordinates());
  const Rational gap = root_towards(Towards::above, distances.least().squared, 8);
  // The rest of the time is for the completion and the margins.
  const std::optional<TrainedLayers> layers = train_for_margin(
      {columns_of(rows), points.labels(), points.classes(), Rational(gap / rows.unit()).get_d(),
       Rational(distances.usual / rows.unit()).get_d()},
      effort, budget.share(0.5));
  if (!layers) return std::nullopt;
  // Only points far from 0 need more bits than a float32's, for the first biases.
  for (const int bits : {24, 53, 106, 212}) {
    // The completion needs room below 1, and more of it for more inputs.
    for (const double norm : {0.999, 0.99, 0.9}) {
      Network network = rounded_network(*layers, rows, gap, bits, norm);
      if (!std::ranges::all_of(score_bands(network, points, budget), is_centred)) break;
      if (std::optional<Network> whole = completed(std::move(network), bits, budget))
        return OrthogonalCascade{std::move(*whole), bits, {}};
    }
  }
  return std::nullopt;
}

/// 0 if a margin is missing.
Rational smallest_squared_margin(const OrthogonalCascade& cascade) {
  Vector squares;
  for (const Finding& finding : cascade.distances.margins)
    squares.push_back(finding.margin ? finding.margin->lower : 0);
  return squares.empty() ? 0 : std::ranges::min(squares);
}

/// Of length 1/2, as a trained read-out's units are, so that the scores can be compared.
Unit unit_along(const IntegerVector& normal, int bits) {
  const Vector weights(normal.begin(), normal.end());
  const Rational length = root_towards(Towards::above, dot(weights, weights), 8);
  Vector rounded;
  for (const Rational& weight : weights)
    rounded.push_back(nearest_multiple(weight / (2 * length), power_of_two(-bits)));
  return dense_unit(rounded);
}

/// A margin is a band that some read-out has. This gives the cascade that read-out, unless the
/// network is large or rounding would lose a point. A tuned read-out is better on new points, so
/// one whose bands all have three quarters of the smallest margin stays.
void centre_read_out(OrthogonalCascade& cascade, const Points& points, const Budget& budget) {
  const std::vector<Finding>& margins = cascade.distances.margins;
  const Rational smallest = smallest_squared_margin(cascade);
  if (smallest == 0) return;
  // That read-out reads every unit, and a bound on a float run then costs a few passes a point.
  if (weights_up_to(cascade.network, cascade.depth()) * points.size() > 100'000'000) return;
  budget.progress("centring the read-out");
  std::vector<ScoreBand> bands = score_bands(without_unread_units(cascade.network), points, budget);
  Network network = cascade.network;
  std::vector<Unit>& units = network.layers.back().units;
  const auto is_wide = [&](const Finding& finding) {
    const std::size_t k = finding.question.first;
    const Rational width = bands[k].own - bands[k].rest;
    return is_centred(bands[k]) && 16 * width * width >= 9 * smallest * squared_length(units[k]);
  };
  if (std::ranges::all_of(margins, is_wide)) return;
  for (std::size_t k = 0; k < margins.size(); ++k)
    units[k] = unit_along(margins[k].margin->normal, cascade.bits);
  if (margins.size() == 1) units[1] = scaled(units[0], -1);
  bands = score_bands(network, points, budget);
  for (std::size_t k = 0; k < units.size(); ++k) {
    const auto& [own, rest] = bands[k];
    units[k].bias = rounded_bias(-(own + rest) / 2, cascade.bits, abs(own - rest));
    if (!is_centred({own + units[k].bias, rest + units[k].bias})) return;
  }
  cascade.network = std::move(network);
}

bool is_narrower(const OrthogonalCascade& cascade, const Rational& square, const Points& points,
                 const Budget& budget) {
  const Graph hidden = graph_of(std::span(cascade.network.layers).first(cascade.depth()));
  return has_margin_below(square, hidden, hidden.last(), points, budget);
}

}  // namespace

std::optional<OrthogonalCascade> wide_cascade(const Points& points, const ClassDistances& distances,
                                              std::optional<OrthogonalCascade> constructed,
                                              double effort, const Budget& budget) {
  const auto measure = [&](OrthogonalCascade& cascade) {
    cascade.measure(points, budget);
    return smallest_squared_margin(cascade);
  };
  std::optional<OrthogonalCascade> best;
  try {
    best = trained_cascade(points, distances, effort, budget);
    const Rational square = best ? measure(*best) : 0;
    if (constructed && (!best || !is_narrower(*constructed, square, points, budget)) &&
        measure(*constructed) > square) {
      best.swap(constructed);
    }
    if (best) centre_read_out(*best, points, budget);
  } catch (const OutOfTime&) {
    // Each cascade is whole, with as many distances as were measured.
  }
  return best ? std::move(best) : std::move(constructed);
}

}  // namespace hullproof
