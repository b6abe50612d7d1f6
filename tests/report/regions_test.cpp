#include "hullproof/report/regions.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <random>

namespace hullproof {
namespace {

const Plane own_plane = {{0, 0}, {1, 0}, {0, 1}};
const Window square_window = {{-2, 2}, {-2, 2}};

Rational area_of(const Polyline& outline) {
  Rational twice = 0;
  for (std::size_t k = 0; k < outline.size(); ++k) {
    const Spot& next = outline[(k + 1) % outline.size()];
    twice += outline[k].x * next.y - next.x * outline[k].y;
  }
  return twice / 2;
}

Rational total_area(const std::vector<Polyline>& outlines) {
  Rational sum = 0;
  for (const Polyline& outline : outlines) sum += area_of(outline);
  return sum;
}

Vector centre_of(const Polyline& outline) {
  Vector centre(2);
  for (const Spot& spot : outline) {
    centre[0] += spot.x / outline.size();
    centre[1] += spot.y / outline.size();
  }
  return centre;
}

TEST_CASE("The 1-norm has four cells, and a diamond for a boundary") {
  const Network network{{{2, {dense_unit({1, 0}), dense_unit({0, 1})}, Activation::bidirectional},
                         {4, {dense_unit({-1, -1, -1, -1}, 1)}, Activation::linear}}};
  const LinearRegions regions =
      linear_regions(graph_of(network), own_plane, square_window, 4).value();
  CHECK(regions.cells.size() == 4);
  CHECK(total_area(regions.answers[1]) == 2);
  CHECK(total_area(regions.answers[0]) == 14);
  CHECK_FALSE(regions.boundary.empty());
  for (const Polyline& segment : regions.boundary) {
    for (const Spot& end : segment) CHECK(abs(end.x) + abs(end.y) == 1);
  }
  CHECK_FALSE(linear_regions(graph_of(network), own_plane, square_window, 3));
}

TEST_CASE("Regions tile the window, and agree with evaluation") {
  std::mt19937 random(1);
  // Small integers make lines coincide, meet in threes and pass through corners.
  const auto random_layer = [&](std::size_t inputs, std::size_t units, Activation activation) {
    Layer layer{inputs, {}, activation, activation == Activation::leaky ? Rational(1, 3) : 0};
    for (std::size_t u = 0; u < units; ++u) {
      Vector weights(inputs);
      for (Rational& weight : weights) weight = static_cast<long>(random() % 5) - 2;
      layer.units.push_back(dense_unit(weights, fraction(static_cast<long>(random() % 5) - 2, 2)));
    }
    return layer;
  };
  const Plane plane = {{1, 0, Rational(1, 3)}, {1, 0, 1}, {0, Rational(1, 2), -1}};
  for (int round = 0; round < 30; ++round) {
    CAPTURE(round);
    const Network network{
        {random_layer(3, 4, round % 2 == 0 ? Activation::relu : Activation::leaky),
         random_layer(4, 3, Activation::relu), random_layer(3, 3, Activation::linear)}};
    const auto outputs_at = [&](const Vector& spot) {
      Vector input = plane.origin;
      for (std::size_t j = 0; j < 3; ++j)
        input[j] += spot[0] * plane.first[j] + spot[1] * plane.second[j];
      return evaluate(network, input);
    };
    const LinearRegions regions =
        linear_regions(graph_of(network), plane, square_window, 1000).value();
    CHECK(total_area(regions.cells) == 16);
    for (const Polyline& cell : regions.cells) {
      CHECK(area_of(cell) > 0);
      Vector mean(3);
      for (const Spot& corner : cell) {
        const Vector outputs = outputs_at({corner.x, corner.y});
        for (std::size_t k = 0; k < 3; ++k) mean[k] += outputs[k] / cell.size();
      }
      CHECK(mean == outputs_at(centre_of(cell)));
    }
    Rational answered = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      answered += total_area(regions.answers[k]);
      for (const Polyline& area : regions.answers[k]) {
        const Vector outputs = outputs_at(centre_of(area));
        CHECK(std::ranges::max_element(outputs) == outputs.begin() + k);
      }
    }
    CHECK(answered == 16);
  }
}

}  // namespace
}  // namespace hullproof
