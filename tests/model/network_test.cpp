#include "hullproof/model/network.hpp"

#include <catch2/catch.hpp>

namespace hullproof {
namespace {

TEST_CASE("a layer is exact at every width of its numbers") {
  const long weight_bits = GENERATE(1, 59, 60, 61, 62, 63, 64, 130);
  const long input_bits = GENERATE(15, 16, 63, 64, 130);
  const Rational weight = power_of_two(weight_bits) - 1;
  const Rational input = power_of_two(input_bits) - 1;
  const Layer layer{
      7, {dense_unit(Vector(7, weight), 5), dense_unit(Vector(7, -weight), 3)}, Activation::linear};
  const Rational sum = 7 * weight * input;
  CHECK(evaluate(Network{{layer}}, Vector(7, input)) == Vector{sum + 5, 3 - sum});
}

}  // namespace
}  // namespace hullproof
