#include "hullproof/testing/hunt/family.hpp"

#include <catch2/catch.hpp>
#include <set>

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

}  // namespace
}  // namespace hullproof
