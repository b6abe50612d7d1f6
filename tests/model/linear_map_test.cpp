#include "hullproof/model/linear_map.hpp"

#include <catch2/catch.hpp>

namespace hullproof {
namespace {

TEST_CASE("a wide map is exact where its sums are as long as they can be") {
  constexpr std::size_t n = 31;
  const long weight_bits = GENERATE(1, 57, 58, 59, 63, 64);
  const long input_bits = GENERATE(62, 63, 64, 126, 127, 128, 464, 465, 505);
  const Rational weight = power_of_two(weight_bits) - 1;
  Vector weights(n * n, weight);
  std::fill_n(weights.begin(), n, -weight);
  weights.back() = 1;
  Vector point(n, power_of_two(input_bits) - 1);
  point[3] = -point[3];
  point[4] = 0;
  IntegerVector sums(n, 7);
  LinearMap(n, n, weights).add_product(Coordinates(std::vector<Vector>{point}), 0, sums);
  const Rational total = (n - 3) * point[0];
  CHECK(sums[0] == 7 - weight * total);
  CHECK(sums[1] == 7 + weight * total);
  CHECK(sums.back() == 7 + weight * (total - point[0]) + point[0]);
}

}  // namespace
}  // namespace hullproof
