#include "hullproof/paper/orthogonal/completion.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

bool gram_is_identity(const std::vector<Unit>& units, std::size_t inputs) {
  std::vector<Vector> gram(inputs, Vector(inputs));
  for (const Unit& unit : units) {
    for (const Term& a : unit.terms) {
      for (const Term& b : unit.terms) gram[a.input][b.input] += a.weight * b.weight;
    }
  }
  for (std::size_t i = 0; i < inputs; ++i) gram[i][i] -= 1;
  return gram == std::vector<Vector>(inputs, Vector(inputs));
}

/// The number of units added, once they are shown to complete the layer on its grid.
std::size_t require_completion(const Layer& layer, int bits) {
  const std::optional<std::vector<Unit>> added = orthogonal_completion(layer, bits);
  REQUIRE(added);
  std::vector<Unit> units = layer.units;
  bool on_grid = true;
  for (const Unit& unit : added.value()) {
    units.push_back(unit);
    for (const Term& term : unit.terms) {
      on_grid = on_grid && Rational(term.weight * power_of_two(bits)).get_den() == 1;
    }
  }
  CHECK(on_grid);
  CHECK(gram_is_identity(units, layer.inputs));
  return added.value().size();
}

TEST_CASE("Random layers are completed with about three units an input") {
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const int bits = std::array{24, 53, 106}[round % 3];
    const std::size_t n = 1 + random() % 12;
    Layer layer{n, std::vector<Unit>(1 + random() % 6)};
    // Repeated units, zeros and round weights all occur; the Frobenius norm stays below 1.
    const int grid = round % 2 == 0 ? 24 : 6;
    for (Unit& unit : layer.units) {
      Vector weights(n);
      for (Rational& weight : weights) {
        const long most = (1L << grid) / 9;
        if (random() % 4 != 0)
          weight = (static_cast<long>(random() % (2 * most)) - most) * power_of_two(-grid);
      }
      unit = random() % 5 == 0 ? layer.units.front() : dense_unit(weights);
    }
    CAPTURE(round);
    CHECK(require_completion(layer, bits) <= std::min(5 * n, 3 * n + 4));
  }
}

TEST_CASE("A single weight is completed whatever it leaves modulo 8") {
  for (long numerator = 1; numerator <= 16; ++numerator) {
    CHECK(require_completion({1, {dense_unit({fraction(numerator, 1 << 24)})}}, 24) <= 5);
    CHECK(require_completion({1, {dense_unit({fraction(numerator, 32)})}}, 24) <= 5);
  }
}

TEST_CASE("An unread input passes through one unit, and a full one needs none") {
  CHECK(require_completion({3, {dense_unit({0, 1, 0})}}, 24) == 2);
}

TEST_CASE("A layer that stretches has no completion") {
  const Rational weight(3, 4);
  CHECK_FALSE(orthogonal_completion({2, {dense_unit({weight, weight})}}, 24));
  CHECK_FALSE(orthogonal_completion({1, {dense_unit({power_of_two(70)})}}, 24));
}

TEST_CASE("A completion refuses weights off its grid, and too many inputs") {
  CHECK_THROWS_AS(orthogonal_completion({1, {dense_unit({Rational(1, 3)})}}, 24), InputError);
  const Vector wide(max_completion_inputs + 1, power_of_two(-20));
  CHECK_THROWS_AS(orthogonal_completion({wide.size(), {dense_unit(wide)}}, 24), InputError);
}

}  // namespace
}  // namespace hullproof
