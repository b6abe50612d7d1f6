#include "hullproof/hulls/dense/cloud.hpp"

#include <array>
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

TEST_CASE("a cloud that is too large for doubles projects and sums its floats") {
  constexpr std::size_t width = 1 << 16;
  // Every coordinate of a point is its row.
  const IsometricCloud cloud(1025, width, [](const Rows& rows) {
    std::vector<std::int16_t> cells;
    for (const std::uint32_t row : rows) cells.insert(cells.end(), width, row);
    return Coordinates(width, std::move(cells));
  });
  REQUIRE(cloud.doubles().empty());
  const Rows rows = {3, 1024};
  const std::vector<double> ones(width, 1);
  std::vector<double> sum(width);
  std::array<double, 2> levels = {};
  cloud.project(rows, ones.data(), levels.data());
  cloud.accumulate(rows, ones.data(), sum.data());
  CHECK(levels[1] * cloud.unit() == 1024 * width);
  CHECK(sum.back() * cloud.unit() == 1027);
}

}  // namespace
}  // namespace hullproof::testing
