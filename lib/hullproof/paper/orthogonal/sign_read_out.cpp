// With scores s, and g the least lead of a point's own score, g/2 − Σⱼ max(0, sⱼ − sₖ) is g/2 on
// class k and at most −g/2 on the other points. It rises with sₖ, so the scores keep their order.
#include "hullproof/paper/orthogonal/sign_read_out.hpp"

#include <fmt/format.h>

#include "hullproof/model/graph.hpp"
#include "hullproof/model/unit_algebra.hpp"
#include "hullproof/paper/orthogonal/completed_cascade.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

Rational least_lead(const Network& classifier, const Points& points, const Budget& budget) {
  const Graph graph = graph_of(classifier);
  const Coordinates scores = evaluate(graph, points.coordinates(), graph.last(), budget);
  std::optional<Integer> least;
  for (std::size_t row = 0; row < points.size(); ++row) {
    const IntegerVector values = scores.numerators(row);
    const std::uint32_t own = points.labels()[row];
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (k != own && (!least || values[own] - values[k] < *least)) least = values[own] - values[k];
    }
    if (least.value() > 0) continue;
    throw InputError(
        fmt::format("the network does not separate the classes: at the point on line {}, the "
                    "output of its class is not the largest",
                    points.line(row)));
  }
  return fraction(least.value(), scores.denominator());
}

}  // namespace

Network with_sign_read_out(Network classifier, const Points& points, const Budget& budget) {
  Layer& last = classifier.layers.back();
  if (last.units.size() == 1) last.units.insert(last.units.begin(), scaled(last.units[0], -1));
  if (!misclassified(classifier, points, budget)) return classifier;
  const Rational lead = least_lead(classifier, points, budget);
  const std::vector<Unit> scores = std::move(last.units);
  last.units.clear();
  std::vector<Unit> read_out(scores.size(), {{}, lead / 2});
  for (std::size_t k = 0; k < scores.size(); ++k) {
    for (std::size_t j = 0; j < scores.size(); ++j) {
      if (j == k) continue;
      read_out[k].terms.push_back({last.units.size(), -1});
      last.units.push_back(difference_of(scores[j], scores[k]));
    }
  }
  if (scores.size() == 2) {
    // The two differences have the right signs already, in the other order.
    std::swap(last.units[0], last.units[1]);
    return classifier;
  }
  last.activation = Activation::relu;
  classifier.layers.push_back({last.units.size(), std::move(read_out), Activation::linear});
  return classifier;
}

}  // namespace hullproof
