#include "hullproof/model/enclosing.hpp"

#include <catch2/catch.hpp>
#include <cmath>

#include "hullproof/exact/enclosure.hpp"

namespace hullproof {
namespace {

/// weight · f(x) + 1, of one input.
Graph scaled_curve(Curve::Function function, const Rational& weight = 1) {
  Graph graph(1);
  graph.add({Curve(0, function), "bend"});
  graph.add_affine({{1, LinearMap::scaled_identity(1, weight)}}, {1});
  return graph;
}

Coordinates column_of(const Vector& values) {
  std::vector<Vector> rows;
  for (const Rational& value : values) rows.push_back({value});
  return Coordinates(rows);
}

TEST_CASE("an enclosure holds the true value, under a weight of either sign") {
  const Rational weight = GENERATE(-1000, -1, 3);
  const Rational x = fraction(GENERATE(2, 3, 1'000'001), 7);
  const Box box = enclose(scaled_curve(Curve::Function::sqrt, weight), Vector{x}, 2);
  const Rational one = (box.least[0] - 1) / weight;
  const Rational other = (box.most[0] - 1) / weight;
  CHECK((one * one - x) * (other * other - x) < 0);
  CHECK(box.least[0] < box.most[0]);
  CHECK(box.most[0] - box.least[0] < power_of_two(-60));
}

TEST_CASE("staircases and short products keep values exact") {
  Graph graph(2);
  graph.add({Product(0, Windows({2}, {0, 1}))});
  graph.add({Staircase(1, Staircase::Function::floor)});
  const std::vector<Box> boxes = enclose_nodes(graph, {fraction(-7, 3), fraction(3, 2)}, 2);
  CHECK(boxes[1].least == Vector{fraction(-7, 2)});
  CHECK(boxes[2].least == Vector{-4});
  for (const Box& box : boxes) CHECK(box.least == box.most);
}

TEST_CASE("a doubt at a jump gives both levels") {
  Graph graph(1);
  Affine sum{{{0, LinearMap::scaled_identity(1, 1)}}, {0}};
  sum.doubt = power_of_two(-90);
  graph.add({sum});
  graph.add({Staircase(1, Staircase::Function::floor)});
  const Box box = enclose(graph, Vector{3}, 2);
  CHECK(box.least == Vector{2});
  CHECK(box.most == Vector{3});
  CHECK(enclose(graph, column_of({fraction(5, 2)}), 2, {}).radius == 0);
}

TEST_CASE("decimals stay within their radius of the whole enclosure") {
  const Graph graph = scaled_curve(Curve::Function::exp);
  const Vector inputs = {-30, fraction(1, 3), 20};
  const EnclosedImages images = in_decimals(enclose(graph, column_of(inputs), 2, {}));
  CHECK(images.radius < decimal_power(-14));
  for (std::size_t row = 0; row < inputs.size(); ++row) {
    const Box box = enclose(graph, Vector{inputs[row]}, 2);
    const Rational middle = images.middles.point(row)[0];
    CHECK(middle - images.radius <= box.least[0]);
    CHECK(middle + images.radius >= box.most[0]);
    CHECK(middle.get_d() == Approx(std::exp(inputs[row].get_d()) + 1));
  }
}

TEST_CASE("an argument outside the domain names its point and its node") {
  using enum Curve::Function;
  const auto [function, outside] =
      GENERATE(std::pair(log, 0), std::pair(sqrt, -1), std::pair(reciprocal, 0));
  CHECK_THROWS_WITH(enclose(scaled_curve(function), column_of({1, outside}), 2, {}),
                    Catch::StartsWith("at point 2, node 1 (bend) "));
}

}  // namespace
}  // namespace hullproof
