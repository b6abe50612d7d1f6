#include "hullproof/hulls/dense/cloud.hpp"

#include <catch2/catch.hpp>

namespace hullproof::testing {
namespace {

TEST_CASE("an isometric cloud is within its error of the points, also if it is made in blocks") {
  const long bits = GENERATE(4, 40, 100, 300);
  std::vector<Vector> rows;
  for (int k = 0; k < 40; ++k) rows.push_back({power_of_two(bits) * (k % 7) + k, fraction(k, 3)});
  const Coordinates points(rows);
  const auto select = [&](const Rows& some) { return points.select(some); };
  for (const IsometricCloud& cloud : {IsometricCloud(points), IsometricCloud(40, 2, select)}) {
    CHECK(cloud.error() < 1e-13);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::array<double, 2> rounded = {};
      cloud.load(row, rounded.data());
      for (const int j : {0, 1})
        CHECK(abs((rows[row][j] - cloud.origin()[j]) / cloud.unit() - rounded[j]) <= cloud.error());
    }
  }
}

}  // namespace
}  // namespace hullproof::testing
