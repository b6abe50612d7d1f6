#include "hullproof/floats/error_bound.hpp"

#include <rapidcheck/catch.h>
#include <catch2/catch.hpp>
#include <cmath>

#include "hullproof/certificate/float_claims.hpp"
#include "hullproof/floats/float_safety.hpp"
#include "hullproof/floats/live_units.hpp"
#include "hullproof/model/rewriting.hpp"
#include "small_graphs.hpp"

namespace hullproof {
namespace {

using testing::pick;

/// Of very different sizes if `spread` is large, and often 0.
Rational random_number(int spread) {
  return fraction(pick(-9, 9), pick(1, 7)) * power_of_two(pick(-spread, spread));
}

Vector random_numbers(std::size_t count, int spread) {
  Vector values(count);
  for (Rational& value : values) value = random_number(spread);
  return values;
}

Graph random_graph(int spread) {
  Graph graph(pick(1, 4));
  for (int step = pick(1, 6); step > 0; --step) {
    const std::size_t width = pick(1, 4);
    std::vector<Operand> operands;
    for (const std::size_t source :
         {graph.last(), static_cast<std::size_t>(pick(0, graph.last()))}) {
      const std::size_t columns = graph[source].width;
      operands.push_back({source, {width, columns, random_numbers(width * columns, spread)}});
    }
    operands.resize(pick(1, 2), operands[0]);
    graph.add_affine(operands, pick(0, 1) == 0 ? Vector(width) : random_numbers(width, spread),
                     plain_roundings);
    if (pick(0, 2) > 0) graph.add_rectifier(graph.last());
    if (pick(0, 2) == 0) testing::add_largest(graph);
  }
  return graph;
}

/// A run in the machine's floats, adding in a random order.
template <class Float>
std::vector<Float> float_run(const Graph& graph, const Vector& input, Precision precision) {
  const auto nearest = [&](const Rational& value) {
    return static_cast<Float>(rounded(value, precision).value());
  };
  std::vector<std::vector<Float>> values(graph.size());
  for (const Rational& value : input) values[0].push_back(nearest(value));
  for (std::size_t v = 1; v < graph.size(); ++v) {
    const Node& node = graph[v];
    for (std::size_t i = 0; i < node.width; ++i) {
      if (const auto* own = node.as<Maximum>()) {
        Float best = own->with_zero() ? 0 : -INFINITY;
        for (std::size_t m = own->windows.first(i); m < own->windows.first(i + 1); ++m)
          best = std::max(best, values[own->source][own->windows[m]]);
        values[v].push_back(best);
        continue;
      }
      std::vector<Float> terms = {nearest(node.as<Affine>()->bias[i])};
      for (const auto& [source, map] : node.operands()) {
        for (const Term& term : map.unit(i).terms)
          terms.push_back(nearest(term.weight) * values[source][term.input]);
      }
      for (; terms.size() > 1; terms.pop_back()) terms[pick(0, terms.size() - 2)] += terms.back();
      values[v].push_back(terms[0]);
    }
  }
  return values.back();
}

TEST_CASE("float runs stay within the bounds, and the checker proves those") {
  rc::prop("", [] {
    const bool single = pick(0, 1) == 0;
    const Precision precision = single ? Precision::float32 : Precision::float64;
    const int spread = *rc::gen::element(0, 0, 4, 40, single ? 140 : 1050);
    const Graph graph = random_graph(spread);
    const Points points({random_numbers(graph.inputs(), spread)}, {"only"});
    const std::vector<BoundedOutputs> bounds =
        bounded_outputs(graph, points.coordinates(), precision);
    RC_ASSERT(bounds[0].exact == evaluate(graph, points.coordinates().point(0)));
    RC_ASSERT(bounds[0].error || spread > 4);
    if (!bounds[0].error) return;
    Certificate certificate(points);
    certificate.set_graph(graph);
    add_rounding(certificate, bounds, precision);
    RC_ASSERT(certificate.check().back().starts_with("At all 1 point, every float"));
    const auto within = [&](const auto& run) {
      for (std::size_t k = 0; k < run.size(); ++k) {
        RC_ASSERT(abs(Rational(static_cast<double>(run[k])) - bounds[0].exact[k]) <=
                  (*bounds[0].error)[k]);
      }
    };
    const Vector input = points.coordinates().point(0);
    single ? within(float_run<float>(graph, input, precision))
           : within(float_run<double>(graph, input, precision));
  });
}

TEST_CASE("a bound for a box covers the bounds at its points") {
  rc::prop("", [] {
    const Graph graph = random_graph(2);
    const Vector input = random_numbers(graph.inputs(), 2);
    Vector sizes;
    for (const Rational& value : input) sizes.emplace_back(abs(value) + 1);
    const ErrorBound bound(graph, Precision::float32);
    const Vector own = bound.at(Coordinates(std::vector<Vector>{input}), 0).error.value();
    const Vector common = bound.within(Coordinates(std::vector<Vector>{sizes})).value();
    for (std::size_t k = 0; k < own.size(); ++k) RC_ASSERT(own[k] <= common[k]);
  });
}

TEST_CASE("a convolution has the bounds of its matrix, and the checker finds the same") {
  rc::prop("", [] {
    const std::size_t groups = pick(1, 2);
    const ConvolutionAxis axis{3, 3, 2, static_cast<std::size_t>(pick(1, 2)), 1, 1};
    const std::size_t channels = groups * pick(1, 6);
    const Convolution shape{channels, channels, groups, {axis, axis}, pick(0, 1) == 0};
    const std::size_t width = 9 * channels;
    std::array<Graph, 2> graphs = {Graph(width), Graph(width)};
    for (int layer = 0; layer < 3; ++layer) {
      const LinearMap map(shape, random_numbers(channels * shape.filter_size(), 0));
      std::vector<Unit> rows;
      for (std::size_t i = 0; i < width; ++i) rows.push_back(map.unit(i));
      const Vector bias(width, Rational(1, 11));
      for (std::size_t k = 0; k < 2; ++k) {
        if (layer > 0) graphs[k].add_rectifier(graphs[k].last());
        graphs[k].add_affine({{graphs[k].last(), k == 0 ? map : LinearMap(rows, width)}}, bias,
                             plain_roundings);
      }
    }
    const Points points({random_numbers(width, 0)}, {"only"});
    const auto bounds_of = [&](const Graph& graph) {
      return ErrorBound(graph, Precision::float32).at_outputs_only(points.coordinates(), 0);
    };
    BoundedOutputs own = bounds_of(graphs[0]);
    const Vector plain = bounds_of(graphs[1]).error.value();
    for (std::size_t k = 0; k < width; ++k)
      RC_ASSERT(abs((*own.error)[k] - plain[k]) < plain[k] / 1000);
    const auto check = [&] {
      Certificate certificate(points);
      certificate.set_graph(graphs[0]);
      add_rounding(certificate, {own}, Precision::float32);
      return certificate.check().back();
    };
    RC_ASSERT(check().starts_with("At all 1 point"));
    (*own.error)[pick(0, width - 1)] *= Rational(99, 100);
    RC_ASSERT_THROWS(check());
  });
}

TEST_CASE("a graph without roundings has no bound") {
  Graph graph(1);
  graph.add_affine({{0, LinearMap::scaled_identity(1, 2)}}, Vector(1));
  CHECK_THROWS_WITH(ErrorBound(graph, Precision::float32), Catch::Contains("node 1 has no bound"));
}

TEST_CASE("only points near the boundary are unsafe") {
  const Rational edge = power_of_two(20);
  const Network network{
      {{1, {dense_unit({-1}, edge), dense_unit({1}, -edge)}, Activation::linear}}};
  const Points points({{edge - 1}, {0}, {2 * edge}, {edge + fraction(1, 2)}}, {"a", "a", "b", "b"});
  CHECK(unsafe_points(network, points, Precision::float32) == Rows{3});
  CHECK(unsafe_points(network, points, Precision::float64).empty());
  CHECK(unsafe_points(network, points, Precision::float64, Budget().within(0)).size() ==
        points.size());
  CHECK(choose_precision(network, &points).value().precision == Precision::float64);
}

TEST_CASE(
    "units that are off in every run are left out, and those that rounding may wake are not") {
  // Unit k of the second layer is max(0, 8 − |x − 2²⁰ − 64k|), and favours the class k mod 2.
  constexpr std::size_t parts = 40;
  const Rational far = power_of_two(20);
  Network network{{{1, {}}, {2 * parts, {}}, {parts, {Unit{}, Unit{}}, Activation::linear}}};
  for (std::size_t k = 0; k < parts; ++k) {
    for (const int sign : {1, -1})
      network.layers[0].units.push_back(dense_unit({sign}, -sign * (far + 64 * k)));
    network.layers[1].units.push_back({{{2 * k, -1}, {2 * k + 1, -1}}, 8});
    network.layers[2].units[k % 2].terms.push_back({k, 1});
  }
  // The last two points are 1/8 from where a unit turns on, and float32 errs by more than that.
  network.layers[2].units[0].bias = fraction(1, 64);
  const std::vector<Vector> inputs = {{far},
                                      {far + 64},
                                      {far + 129},
                                      {far + 32},
                                      {far + 71 + fraction(7, 8)},
                                      {far + 72 + fraction(1, 8)}};
  const Points points(inputs, {"a", "b", "a", "a", "b", "a"});
  const auto groups =
      rows_by_live_units(network, points.coordinates(),
                         Coordinates(std::vector<Vector>{{far + 129}}), Precision::float64, {});
  CHECK(groups == std::map<Rows, Rows>{{{}, {3, 5}}, {{0}, {0}}, {{1}, {1, 4}}, {{2}, {2}}});
  const Network part = with_live_units(network, {1});
  CHECK(part.hidden_units() == std::vector<std::size_t>{3, 1});
  CHECK(evaluate(part, inputs[4]) == evaluate(network, inputs[4]));
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    const Rows unsafe = unsafe_points(network, points, precision);
    CHECK(unsafe == (precision == Precision::float32 ? Rows{4, 5} : Rows{}));
    Certificate certificate(points);
    certificate.set_network(network);
    add_float_classification(certificate, points, precision, unsafe);
    CHECK(certificate.check().back().starts_with("In every float"));
  }
}

TEST_CASE("an activation's range holds its value at every corner of the scores' box") {
  rc::prop("", [] {
    const auto activation =
        *rc::gen::element(LastActivation::softmax, LastActivation::log_softmax,
                          LastActivation::sigmoid, LastActivation::normalised_sigmoids);
    const Vector scores = random_numbers(pick(2, 4), 2);
    const Vector errors(scores.size(), power_of_two(-pick(0, 30)));
    std::vector<double> moved;
    for (const Rational& score : scores)
      moved.push_back(Rational(score + pick(-1, 1) * errors[0]).get_d());
    const bool sigmoids =
        activation == LastActivation::sigmoid || activation == LastActivation::normalised_sigmoids;
    double sum = 0;
    for (double& value : moved)
      sum += value = sigmoids ? 1 / (1 + std::exp(-value)) : std::exp(value);
    const auto ranges = activated(activation, scores, errors,
                                  activation_tolerance(scores.size(), Precision::float64));
    for (std::size_t k = 0; k < moved.size(); ++k) {
      const double share = activation == LastActivation::sigmoid ? moved[k] : moved[k] / sum;
      const double value = activation == LastActivation::log_softmax ? std::log(share) : share;
      RC_ASSERT(ranges[k].least <= value && value <= ranges[k].most);
      RC_ASSERT(sigmoids || ranges[k].most - ranges[k].least < 5 * errors[0]);
    }
  });
}

}  // namespace
}  // namespace hullproof
