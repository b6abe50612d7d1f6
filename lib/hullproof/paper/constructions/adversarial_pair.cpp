// Two ways to another answer: down the gradient of the smallest leads, and between the nearest two
// points that differ, which also works where the network is flat. Bisection shortens each.
#include <algorithm>
#include <numeric>
#include <tuple>

#include "hullproof/distances/points/distances.hpp"
#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/model/pieces.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/paper/constructions/ramp.hpp"
#include "hullproof/paper/constructions/weaknesses.hpp"

namespace hullproof {
namespace {

struct Ranking {
  std::size_t first = 0;
  std::size_t second = 0;
  Rational lead;

  explicit Ranking(const Vector& outputs) {
    std::vector<std::size_t> order(outputs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](auto i, auto j) { return outputs[i] > outputs[j]; });
    first = order[0];
    second = order[1];
    lead = outputs[first] - outputs[second];
  }
  bool overturns(const Ranking& other) const { return lead > 0 && first != other.first; }
};

/// A unit that is exactly 0 counts as active, which shows the steeper side of its kink.
Vector lead_gradient(const Network& network, Vector x, const Ranking& ranking) {
  std::vector<Vector> slopes;
  for (const Layer& layer : network.layers) {
    Vector image;
    slopes.emplace_back();
    for (const Unit& unit : layer.units) {
      const Rational level = weighted_sum(unit, x) + unit.bias;
      image.emplace_back(level *
                         slopes.back().emplace_back(activation_slope(layer, level < 0 ? -1 : 1)));
    }
    x = std::move(image);
  }
  Vector gradient(x.size());
  gradient[ranking.first] = 1;
  gradient[ranking.second] = -1;
  for (std::size_t k = network.layers.size(); k-- > 0;) {
    Vector earlier(network.layers[k].inputs);
    for (std::size_t u = 0; u < gradient.size(); ++u) {
      const Rational factor = gradient[u] * slopes[k][u];
      if (factor == 0) continue;
      for (const Term& term : network.layers[k].units[u].terms)
        earlier[term.input] += factor * term.weight;
    }
    gradient = std::move(earlier);
  }
  return gradient;
}

/// With some ten bits a coordinate, the step after which the lead would be 0 on this affine piece.
Vector step_to_the_tie(Vector gradient, const Rational& lead) {
  const Rational length = dot(gradient, gradient);
  if (length == 0) return {};
  Rational largest = 0;
  for (Rational& entry : gradient) {
    entry *= -lead / length;
    largest = std::max<Rational>(largest, abs(entry));
  }
  const Rational grid = power_of_two_within(largest) / 1024;
  for (Rational& entry : gradient) entry = nearest_multiple(entry, grid);
  return gradient;
}

/// The same, but a coordinate that would leave the box stops at its face, and the others go
/// further.
Vector step_within(const Box& box, const Vector& point, Vector gradient, Rational lead) {
  // Each round stops all that would leave, so few are left for the later ones.
  constexpr int rounds = 8;
  Vector step(point.size());
  for (int round = 0; round < rounds && lead > 0; ++round) {
    const Vector free = step_to_the_tie(gradient, lead);
    bool has_stopped = false;
    for (std::size_t j = 0; j < free.size(); ++j) {
      if (gradient[j] == 0) continue;
      step[j] = std::clamp<Rational>(free[j], box.least[j] - point[j], box.most[j] - point[j]);
      if (step[j] == free[j]) continue;
      lead += gradient[j] * step[j];
      gradient[j] = 0;
      has_stopped = true;
    }
    if (!has_stopped) break;
  }
  return step;
}

class PairSearch {
 public:
  /// `box` may be null.
  PairSearch(const Network& network, const Box* box, const Budget& budget)
      : network_(without_unread_units(network)), box_(box), budget_(budget) {}

  void run(const Coordinates& points) {
    constexpr std::size_t most_points = 1000;
    constexpr std::size_t most_starts = 16;
    Rows rows;
    for (std::size_t row = 0; row < points.size(); row += 1 + points.size() / most_points)
      rows.push_back(row);
    const Coordinates outputs = evaluate(network_, points.select(rows));
    std::vector<Start> starts;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const Ranking ranking(outputs.point(k));
      if (ranking.lead > 0) starts.push_back({rows[k], points.point(rows[k]), ranking});
    }
    if (starts.empty()) return;
    std::ranges::stable_sort(starts, {}, [](const Start& start) { return start.ranking.lead; });
    for (std::size_t k = 0; k < std::min(most_starts, starts.size()); ++k)
      follow_gradient(starts[k]);
    join_nearest(points, starts);
  }

  std::optional<AdversarialPair> best;

 private:
  struct Start {
    std::uint32_t row;
    Vector point;
    Ranking ranking;
  };

  void follow_gradient(const Start& start) {
    Vector gradient = lead_gradient(network_, start.point, start.ranking);
    const Vector step =
        box_ != nullptr ? step_within(*box_, start.point, std::move(gradient), start.ranking.lead)
                        : step_to_the_tie(std::move(gradient), start.ranking.lead);
    for (int reach = 2; !step.empty() && reach <= 64; reach *= 2) {
      if (overturns(start, step, reach)) return bisect(start, step, reach);
    }
  }

  void join_nearest(const Coordinates& points, const std::vector<Start>& starts) {
    Rows rows;
    for (const Start& start : starts) rows.push_back(start.row);
    const IntegerMatrix products = point_products(points.select(rows));
    std::optional<std::tuple<Integer, std::size_t, std::size_t>> nearest;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (!starts[i].ranking.overturns(starts[j].ranking)) continue;
        const std::tuple pair(Integer(products(i, i) + products(j, j) - 2 * products(i, j)), i, j);
        if (!nearest || pair < *nearest) nearest = pair;
      }
    }
    if (!nearest) return;
    const auto [distance, i, j] = *nearest;
    for (const auto& [from, to] : {std::pair(i, j), {j, i}}) {
      Vector step = starts[to].point;
      for (std::size_t k = 0; k < step.size(); ++k) step[k] -= starts[from].point[k];
      if (overturns(starts[from], step, 1)) bisect(starts[from], step, 1);
    }
  }

  void bisect(const Start& start, const Vector& step, Rational far) {
    Rational near = 0;
    for (int round = 0; round < 10; ++round) {
      const Rational middle = (near + far) / 2;
      (overturns(start, step, middle) ? far : near) = middle;
    }
  }

  /// Whether the answer at point + reach · step is another one; the nearest such pair is kept.
  bool overturns(const Start& start, const Vector& step, const Rational& reach) {
    budget_.poll();
    Vector moved = start.point;
    for (std::size_t j = 0; j < moved.size(); ++j) {
      moved[j] += reach * step[j];
      if (box_ != nullptr) moved[j] = Rational(std::clamp(moved[j], box_->least[j], box_->most[j]));
    }
    const Ranking ranking(evaluate(network_, moved));
    if (!ranking.overturns(start.ranking)) return false;
    const Rational distance = squared_distance(start.point, moved);
    if (!best || distance < best->distance_squared) {
      best = {start.row, start.point, moved, start.ranking.first, ranking.first, distance};
    }
    return true;
  }

  Network network_;
  const Box* box_;
  const Budget& budget_;
};

std::optional<AdversarialPair> nearest_pair(const Network& network, const Coordinates& points,
                                            const Box* box, const Budget& budget) {
  require_two_outputs(network);
  PairSearch search(network, box, budget);
  try {
    search.run(points);
  } catch (const OutOfTime&) {
    if (!search.best) throw;
  }
  return search.best;
}

}  // namespace

std::optional<AdversarialPair> adversarial_pair(const Network& network, const Coordinates& points,
                                                const Budget& budget) {
  return nearest_pair(network, points, nullptr, budget);
}

std::optional<AdversarialPair> adversarial_pair_within(const Box& box, const Network& network,
                                                       const Coordinates& points,
                                                       const Budget& budget) {
  return nearest_pair(network, points, &box, budget);
}

}  // namespace hullproof
