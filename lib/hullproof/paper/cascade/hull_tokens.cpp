// The checker's rule is at least as sharp as intervals if it takes the slope 0 through each kink
// that has a positive coefficient. So the tokens only name those kinks, and the bounds of the first
// layer that the intervals rest on: a part's own fence, and one unit of each foreign fence.
#include "hullproof/paper/cascade/hull_tokens.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/hulls/projection.hpp"
#include "hullproof/model/unit_algebra.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// The first layer's units on which an output depends, before their rectifier.
class FirstLayer {
 public:
  FirstLayer(const Network& network, const Rational& radius, Norm norm) {
    std::set<std::size_t> read;
    for (std::size_t k = 0; k < network.outputs(); ++k) read.insert(k);
    for (std::size_t k = network.layers.size() - 1; k > 0; --k) {
      std::set<std::size_t> earlier;
      for (const std::size_t u : read) {
        for (const Term& term : network.layers[k].units[u].terms)
          earlier.insert(term.input % network.layers[k - 1].units.size());
      }
      read = std::move(earlier);
    }
    for (const std::size_t u : read) {
      const Unit& unit = network.layers[0].units[u];
      Rational sum = 0;
      for (const Term& term : unit.terms) {
        sum += norm == Norm::max ? Rational(abs(term.weight)) : term.weight * term.weight;
      }
      units_[u] = {over_common_denominator(dense_weights(unit, network.inputs())), unit.bias,
                   radius * (norm == Norm::max ? sum : root_towards(Towards::above, sum, 12))};
    }
  }

  std::map<std::size_t, ValueRange> ranges_on(const Coordinates& points, const Rows& rows) const {
    std::map<std::size_t, ValueRange> ranges;
    for (const auto& [u, unit] : units_) {
      const auto [lowest, highest] = extent(points, rows, unit.weights.numerators);
      const Integer denominator = unit.weights.denominator * points.denominator();
      ranges[u] = {fraction(lowest, denominator) + unit.bias - unit.spread,
                   fraction(highest, denominator) + unit.bias + unit.spread};
    }
    return ranges;
  }

 private:
  struct IntegerUnit {
    ScaledVector weights;
    Rational bias;
    /// How far the ball moves it.
    Rational spread;
  };

  std::map<std::size_t, IntegerUnit> units_;
};

/// Intervals on one hull, and the ends of the first layer's ranges that they need.
class HullIntervals {
 public:
  HullIntervals(const Network& network, std::map<std::size_t, ValueRange> first)
      : network_(network), ranges_(network.layers.size() - 1) {
    ranges_[0] = std::move(first);
  }

  /// Of a function of the outputs of a hidden layer.
  Rational least(std::size_t layer, const Unit& form) {
    Rational sum = form.bias;
    for (const auto& [input, weight] : form.terms) {
      if (const Rational end = output_end(layer, input, weight > 0); end != 0) sum += weight * end;
    }
    return sum;
  }

  /// Notes what gives the form that least value, or with `positive_will_do` a value above 0.
  /// Returns the outputs that have a positive weight, and of which it needs only that they are ≥ 0.
  std::vector<std::size_t> rest_on(std::size_t layer, const Unit& form, bool positive_will_do) {
    Rational sum = form.bias;
    std::vector<std::pair<Rational, std::size_t>> gains;
    for (const auto& [input, weight] : form.terms) {
      const Rational term = weight * output_end(layer, input, weight > 0);
      if (weight > 0) {
        gains.emplace_back(term, input);
      } else {
        sum += term;
        need(layer, input, false);
      }
    }
    std::ranges::sort(gains, std::greater());
    std::vector<std::size_t> spare;
    for (const auto& [gain, input] : gains) {
      if (gain == 0 || (positive_will_do && sum > 0)) {
        spare.push_back(input);
      } else {
        sum += gain;
        need(layer, input, true);
      }
    }
    std::ranges::sort(spare);
    return spare;
  }

  /// Whether the needed ends make an output 0 throughout.
  bool is_known_zero(std::size_t layer, std::size_t output) {
    const auto [unit, lower] = unit_end(layer, output, false);
    return needed_.contains({layer, unit, lower}) && output_end(layer, output, false) == 0;
  }

  std::string tightenings() const {
    std::string text;
    for (const auto& [layer, unit, lower] : needed_) {
      if (layer == 0) text += fmt::format(" {}1:{}", lower ? 'a' : 'b', unit);
    }
    return text;
  }

 private:
  /// The second half of a bidirectional layer's outputs rectifies −t.
  std::pair<std::size_t, bool> unit_end(std::size_t layer, std::size_t output, bool lower) const {
    const std::size_t units = network_.layers[layer].units.size();
    return {output % units, lower == (output < units)};
  }

  Rational output_end(std::size_t layer, std::size_t output, bool lower) {
    const auto [u, is_lower] = unit_end(layer, output, lower);
    if (!ranges_[layer].contains(u)) {
      const Unit& unit = network_.layers[layer].units[u];
      ranges_[layer][u] = {least(layer - 1, unit), -least(layer - 1, scaled(unit, -1))};
    }
    const Rational& end = is_lower ? ranges_[layer][u].least : ranges_[layer][u].most;
    return std::max<Rational>(is_lower == lower ? end : Rational(-end), 0);
  }

  void need(std::size_t layer, std::size_t output, bool lower) {
    const auto [u, is_lower] = unit_end(layer, output, lower);
    if (!needed_.emplace(layer, u, is_lower).second || layer == 0) return;
    rest_on(layer - 1, scaled(network_.layers[layer].units[u], is_lower ? 1 : -1), !lower);
  }

  const Network& network_;
  /// By hidden layer and unit, before the rectifier.
  std::vector<std::map<std::size_t, ValueRange>> ranges_;
  /// A layer, a unit, and whether the end is its lower one.
  std::set<std::tuple<std::size_t, std::size_t, bool>> needed_;
};

std::size_t last_node(const Network& network) {
  std::size_t node = 0;
  for (const Layer& layer : network.layers) {
    node += layer.activation == Activation::bidirectional ? 3
            : layer.activation == Activation::relu        ? 2
                                                          : 1;
  }
  return node;
}

std::optional<std::string> tokens_through_layers(const Network& network, HullIntervals intervals,
                                                 const std::vector<Unit>& leads, bool is_box) {
  const std::size_t layer = network.layers.size() - 2;
  std::vector<std::vector<std::size_t>> flat;
  for (const Unit& lead : leads) {
    if (intervals.least(layer, lead) <= 0) return std::nullopt;
    flat.push_back(intervals.rest_on(layer, lead, true));
  }
  // On a box the first intervals are the ranges.
  std::string text =
      fmt::format("i1{} i{}", is_box ? "" : intervals.tightenings(), last_node(network));
  for (std::size_t k = 0; k < leads.size(); ++k) {
    std::erase_if(flat[k], [&](std::size_t own) { return intervals.is_known_zero(layer, own); });
    if (!flat[k].empty() && (k == 0 || flat[k] != flat[k - 1])) {
      text += fmt::format(" l l{}:{}", last_node(network) - 1, fmt::join(flat[k], ","));
    }
    text +=
        fmt::format(" c{}{}{}", k, flat[k].empty() ? "" : ";~", std::string(flat[k].size(), '0'));
  }
  return text;
}

/// Without a hidden layer the rule is exact.
std::optional<std::string> tokens_of_read_out(const std::vector<Unit>& leads,
                                              const Coordinates& points, const Rows& rows,
                                              const Rational& radius, Norm norm) {
  const Network network{{{points.dimensions(), leads, Activation::linear}}};
  std::string text = "i1";
  for (const auto& [k, range] : FirstLayer(network, radius, norm).ranges_on(points, rows)) {
    if (range.least <= 0) return std::nullopt;
    text += fmt::format(" c{}", k);
  }
  return text;
}

}  // namespace

std::vector<std::optional<std::string>> hull_tokens(const Network& network, const Points& points,
                                                    const std::vector<Part>& parts,
                                                    const Rational& radius, Norm norm,
                                                    const Budget& budget) {
  const std::vector<Unit>& scores = network.layers.back().units;
  std::vector<std::vector<Unit>> leads(scores.size());
  for (std::size_t own = 0; own < scores.size(); ++own) {
    for (std::size_t rival = 0; rival < scores.size(); ++rival) {
      if (rival != own) leads[own].push_back(difference_of(scores[own], scores[rival]));
    }
  }
  const FirstLayer first(network, radius, norm);
  std::vector<std::optional<std::string>> tokens(parts.size());
  parallel_for(parts.size(), [&](std::size_t k) {
    budget.poll();
    const Coordinates& x = points.coordinates();
    const Rows& rows = parts[k].rows;
    const std::vector<Unit>& own = leads[parts[k].label];
    tokens[k] = network.layers.size() == 1
                    ? tokens_of_read_out(own, x, rows, radius, norm)
                    : tokens_through_layers(network, {network, first.ranges_on(x, rows)}, own,
                                            rows.size() == 1 && norm == Norm::max);
  });
  return tokens;
}

std::optional<int> hull_grid(const Network& network, const Points& points, const Rational& radius) {
  const auto [least, most] = range_of(points.coordinates());
  const Rational reach = std::max<Rational>(-least, most) + radius;
  std::vector<double> reaches(points.dimensions(), reach.get_d());
  double largest = std::max(reaches[0], 1.0);
  for (const Layer& layer : network.layers) {
    std::vector<double> next(layer.outputs());
    for (std::size_t u = 0; u < layer.units.size(); ++u) {
      double sum = std::abs(layer.units[u].bias.get_d());
      for (const Term& term : layer.units[u].terms)
        sum += std::abs(term.weight.get_d()) * reaches[term.input];
      largest = std::max(largest, sum);
      for (std::size_t output = u; output < next.size(); output += layer.units.size())
        next[output] = sum;
    }
    reaches = std::move(next);
  }
  // Of the grid's 61 bits, 3 are to spare, and a lead of about 1 needs some below the point.
  if (!(largest < 0x1p48)) return std::nullopt;
  return 57 - std::ilogb(largest);
}

}  // namespace hullproof
