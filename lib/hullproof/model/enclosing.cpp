// An affine node's middles are exact. Its radii are doubles that are rounded up, since they are
// far below the middles' last digits or else of no use.
#include "hullproof/model/enclosing.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/model/map_algebra.hpp"
#include "hullproof/model/operations/arguments.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

void add_radii(const LinearMap& map, const Box& read, std::vector<double>& radii) {
  if (read.least == read.most) return;
  std::vector<double> own(read.least.size());
  for (std::size_t j = 0; j < own.size(); ++j) {
    if (read.least[j] != read.most[j])
      own[j] = std::max(Rational(read.most[j] - read.least[j]).get_d() / 2, 0x1p-300);
  }
  std::vector<double> weights = map.weights().doubles();
  for (std::size_t k = 0; k < weights.size(); ++k)
    weights[k] = map.weights().is_zero(k) ? 0 : std::max(std::abs(weights[k]), 0x1p-300);
  for (std::size_t i = 0; i < radii.size(); ++i) {
    double sum = 0;
    map.for_row(i, [&](std::size_t j, std::size_t place) { sum += weights[place] * own[j]; });
    radii[i] += sum;
  }
}

Box enclose_sum(const Affine& sum, const std::vector<Box>& earlier) {
  Box own{sum.bias, {}};
  std::vector<double> radii(sum.bias.size());
  for (const auto& [source, map] : sum.operands) {
    add_image(map, middle_of(earlier[source]), own.least);
    add_radii(map, earlier[source], radii);
  }
  Rational doubt = 0;
  for (const Box& box : std::span(earlier).first(sum.doubt == 0 ? 0 : earlier.size()))
    doubt = std::max({doubt, largest_magnitude(box.least), largest_magnitude(box.most)});
  doubt = power_of_two_above(sum.doubt * (1 + doubt));
  own.most = own.least;
  for (std::size_t i = 0; i < radii.size(); ++i) {
    if (radii[i] == 0 && doubt == 0) continue;
    if (!(radii[i] < DBL_MAX / 2)) throw OutsideDomain("has values that are too large", false);
    // Twelve bits keep the bounds short, and rounding up to them covers the doubles' errors.
    int exponent = 0;
    const double digits = std::ceil(std::frexp(radii[i], &exponent) * 0x1p12 * (1 + 0x1p-20));
    const Rational radius = doubt + std::ldexp(digits, exponent - 12);
    own.least[i] -= radius;
    own.most[i] += radius;
  }
  return own;
}

}  // namespace

Vector middle_of(const Box& box) {
  Vector middle = box.least;
  for (std::size_t j = 0; j < middle.size(); ++j) {
    if (middle[j] != box.most[j]) middle[j] = (middle[j] + box.most[j]) / 2;
  }
  return middle;
}

std::string node_phrase(const Graph& graph, std::size_t node) {
  const std::string number = fmt::format("node {}", node);
  const std::string& name = graph[node].name;
  return name.empty() || name == number ? number : fmt::format("{} ({})", number, name);
}

std::vector<Box> enclose_nodes(const Graph& graph, const Vector& input, std::size_t last) {
  std::vector<Box> boxes;
  const auto of_source = [&](const Nonlinear& own) {
    const Box& read = boxes[own.source];
    Box box{Vector(own.windows.size()), Vector(own.windows.size())};
    own.interval(Ranges<Rational>{read.least.data(), read.most.data()}, box.least.data(),
                 box.most.data());
    return box;
  };
  try {
    while (boxes.size() <= last) {
      boxes.push_back(graph[boxes.size()].match(
          [&](const Input&) {
            return Box{input, input};
          },
          [&](const Affine& own) { return enclose_sum(own, boxes); }, of_source));
    }
  } catch (const OutsideDomain& error) {
    throw OutsideDomain(fmt::format("{} {}", node_phrase(graph, boxes.size()), error.what()),
                        error.is_sure);
  }
  return boxes;
}

Box enclose(const Graph& graph, const Vector& input, std::size_t node) {
  return std::move(enclose_nodes(graph, input, node).back());
}

EnclosedImages enclose(const Graph& graph, const Coordinates& inputs, std::size_t node,
                       const Budget& budget) {
  if (inputs.size() == 0) return {{graph[node].width, IntegerVector()}, 0};
  std::vector<Vector> middles(inputs.size());
  Vector radii(inputs.size());
  parallel_for(inputs.size(), [&](std::size_t row) {
    budget.poll();
    try {
      const Box box = enclose(graph, inputs.point(row), node);
      middles[row] = middle_of(box);
      for (std::size_t i = 0; i < box.most.size(); ++i)
        radii[row] = std::max<Rational>(radii[row], box.most[i] - middles[row][i]);
    } catch (const OutsideDomain& error) {
      if (inputs.size() == 1) throw;
      throw OutsideDomain(fmt::format("at point {}, {}", row + 1, error.what()), error.is_sure);
    }
  });
  return {Coordinates(middles), power_of_two_above(std::ranges::max(radii))};
}

EnclosedImages in_decimals(EnclosedImages images) {
  if (images.radius == 0) return images;
  const Rational size = std::max<Rational>(largest_magnitude(images.middles), 1);
  const Rational step = decimal_power(decimal_exponent(size) - 23);
  std::vector<Vector> rows;
  for (std::size_t row = 0; row < images.middles.size(); ++row) {
    for (Rational& value : rows.emplace_back(images.middles.point(row)))
      value = nearest_multiple(value, step);
  }
  return {Coordinates(rows), decimal_towards(Towards::above, images.radius + step / 2, 1)};
}

Box values_at(const Graph& graph, const Vector& input, std::size_t node) {
  if (graph.is_enclosed(node)) return enclose(graph, input, node);
  const Vector listed = evaluate(graph, Coordinates(std::vector<Vector>{input}), node).point(0);
  Box values{listed, listed};
  const Rational drift = graph.has_doubts() ? Drift(graph, node).at(input) : 0;
  for (std::size_t i = 0; i < listed.size() && drift != 0; ++i) {
    values.least[i] -= drift;
    values.most[i] += drift;
  }
  return values;
}

}  // namespace hullproof
