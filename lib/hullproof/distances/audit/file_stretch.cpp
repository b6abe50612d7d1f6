#include "hullproof/distances/audit/file_stretch.hpp"

#include <algorithm>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/model/drift.hpp"

namespace hullproof {
namespace {

constexpr int slope_digits = 30;

Rational least_ratio(const StoredGraph& stored, bool scores, const Drift& drift,
                     const InputPair& pair) {
  const auto outputs = [&](const Vector& input) {
    const Vector values = evaluate(stored.folded().graph, input);
    const Vector errors(values.size(), drift.at(input));
    return scores ? activated(LastActivation::none, values, errors, 0)
                  : enclosed_outputs(stored, values, errors);
  };
  const std::vector<Enclosed> first = outputs(pair.first);
  const std::vector<Enclosed> second = outputs(pair.second);
  Rational square = 0;
  for (std::size_t k = 0; k < first.size(); ++k) {
    const Rational gap =
        std::max<Rational>({0, first[k].least - second[k].most, second[k].least - first[k].most});
    square += gap * gap;
  }
  return decimal_towards(Towards::below, square / squared_distance(pair.first, pair.second),
                         slope_digits);
}

}  // namespace

DistanceBounds with_doubts(const Graph& graph, std::size_t node, const DistanceBounds& listed) {
  // The drift at the size 1 also bounds each row sum by which a product of the maps can change.
  Rational change = Drift(graph, node).within(1) * graph[node].width;
  if (change == 0) return listed;
  for (std::size_t v = 1; v <= node; ++v) {
    if (const auto* curve = graph[v].as<Curve>())
      change *= std::max<Rational>(curve->squared_stretch().value_or(1), 1);
  }
  const Rational lower =
      std::max<Rational>(root_towards(Towards::below, listed.lower, slope_digits) - change, 0);
  const Rational upper = root_towards(Towards::above, listed.upper, slope_digits) + change;
  return {decimal_towards(Towards::below, lower * lower, slope_digits),
          decimal_towards(Towards::above, upper * upper, slope_digits)};
}

Rational squared_stretch_of_ending(const StoredGraph& stored) {
  // A Softmax has the Jacobian diag(p) − ppᵀ, whose rows' magnitudes add up to 2p(1 − p) ≤ 1/2.
  // That of a LogSoftmax is I − 1pᵀ, of the norm √n‖p‖. A Sigmoid has slopes up to 1/4, and
  // normalised ones are a Softmax of their logarithms, whose slopes are below 1.
  switch (stored.gives == FileOutput::activated ? stored.last_activation : LastActivation::none) {
    case LastActivation::none:
      break;
    case LastActivation::softmax:
    case LastActivation::normalised_sigmoids:
      return fraction(1, 4);
    case LastActivation::log_softmax:
      return stored.outputs();
    case LastActivation::sigmoid:
      return fraction(1, 16);
    case LastActivation::binary_sigmoid:
      return fraction(stored.gives_one_probability ? 1 : 2, 16);
  }
  return 1;
}

InputPair steep_pair_of_file(const StoredGraph& stored, bool scores, const InputPair& listed) {
  const bool has_curve = !scores && stored.gives == FileOutput::activated;
  if (!has_curve && !stored.graph().has_doubts()) return listed;
  const Drift drift(stored.folded().graph);
  InputPair best = listed;
  best.ratio = least_ratio(stored, scores, drift, listed);
  if (!has_curve) return best;
  // An activation is steep only where it is not saturated. So short steps are tried on the pair's
  // line, on the parallel through the origin, and on the way from the pair to the origin.
  const std::size_t n = listed.first.size();
  Vector direction(n);
  for (std::size_t j = 0; j < n; ++j) direction[j] = listed.second[j] - listed.first[j];
  const Rational size = power_of_two_above(largest_magnitude(direction));
  const auto attempt = [&](const Rational& share, const Rational& along) {
    InputPair pair{Vector(n), Vector(n)};
    for (std::size_t j = 0; j < n; ++j) {
      pair.first[j] = share * listed.first[j] + along * direction[j] / size;
      pair.second[j] = pair.first[j] + power_of_two(-20) * direction[j] / size;
    }
    try {
      pair.ratio = least_ratio(stored, scores, drift, pair);
    } catch (const OutsideDomain&) {
      return;
    }
    if (pair.ratio > best.ratio) best = std::move(pair);
  };
  attempt(0, 0);
  for (int power = -4; power <= 6; power += 2) {
    attempt(power_of_two(-power - 4), 0);
    for (const int sign : {1, -1}) {
      for (const int share : {0, 1}) attempt(share, sign * power_of_two(power));
    }
  }
  return best;
}

}  // namespace hullproof
