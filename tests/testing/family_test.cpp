#include "hullproof/testing/hunt/family.hpp"

#include <catch2/catch.hpp>
#include <set>

#include "hullproof/testing/hunt/shrinking.hpp"

namespace hullproof {
namespace {

TEST_CASE("a family is enumerated once, and its samples belong to it") {
  const Family family{{1, 2},
                      {1, 3},
                      {1, 3},
                      grid_values(0, 2, 1),
                      LayerFamily{{1, 1}, Activation::relu, {0, 1}, {0, 1}}};
  std::set<std::tuple<std::vector<GridInstance::Digits>, GridInstance::Digits,
                      std::vector<GridInstance::Digits>>>
      seen;
  std::size_t visits = 0;
  family.enumerate([&](const GridInstance& it) {
    ++visits;
    seen.emplace(it.points, it.labels, it.units);
    return family.contains(it);
  });
  // Sets of 1, 2 and 3 points have 1, 3 and 13 labellings.
  CHECK(visits == 4 * (3 + 3 * 3 + 13) + 8 * (9 + 36 * 3 + 84 * 13));
  CHECK(seen.size() == visits);
  CHECK(family.size() == visits);
  for (std::uint64_t k = 0; k < 100; ++k) {
    const GridInstance it = family.sample(7, k);
    CHECK(seen.contains({it.points, it.labels, it.units}));
  }
}

TEST_CASE("a second layer reads every output of the first") {
  const Family family{{1, 1},
                      {1, 1},
                      {1, 1},
                      {0},
                      LayerFamily{{1, 2}, Activation::bidirectional, {0, 1}, {0}},
                      LayerFamily{{1, 2}, Activation::linear, {0, -1}, {0, 5}}};
  std::set<std::pair<std::vector<GridInstance::Digits>, std::vector<GridInstance::Digits>>> seen;
  family.enumerate([&](const GridInstance& it) {
    const Network network = family.network_of(it);
    return family.contains(it) && network.layers[1].inputs == network.layers[0].outputs() &&
           seen.emplace(it.units, it.second_units).second;
  });
  // A unit of the second layer has 8 forms after one unit, and 32 after two.
  CHECK(seen.size() == 2 * (8 + 8 * 8) + 4 * (32 + 32 * 32));
  CHECK(family.size() == seen.size());
  for (std::uint64_t k = 0; k < 100; ++k) {
    const GridInstance it = family.sample(7, k);
    CHECK(seen.contains({it.units, it.second_units}));
  }
}

TEST_CASE("a unit is removed together with the weights that read it") {
  const Vector grid = {0, 1, 2, 3, 4, 5, 6};
  const Family family{{1, 1},
                      {1, 1},
                      {1, 1},
                      {0},
                      LayerFamily{{1, 3}, Activation::bidirectional, grid, {0}},
                      LayerFamily{{1, 2}, Activation::linear, grid, {0}}};
  GridInstance instance{
      {{0}}, {0}, {{0, 0}, {1, 0}, {0, 0}}, {{1, 1, 1, 1, 1, 1, 0}, {1, 2, 3, 4, 5, 6, 0}}};
  shrink(family, instance, [&](const GridInstance& it) {
    const Network network = family.network_of(it);
    return evaluate(network, Vector{1}).back() == 2 && evaluate(network, Vector{-1}).back() == 5;
  });
  CHECK(instance.units == std::vector<GridInstance::Digits>{{1, 0}});
  CHECK(instance.second_units == std::vector<GridInstance::Digits>{{2, 5, 0}});
}

}  // namespace
}  // namespace hullproof
