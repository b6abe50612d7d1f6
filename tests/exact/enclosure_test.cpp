#include "hullproof/exact/enclosure.hpp"

#include <catch2/catch.hpp>

namespace hullproof {
namespace {

TEST_CASE("a short decimal lies on its side of a number of either sign") {
  CHECK(decimal_towards(Towards::below, fraction(2, 3), 2) == fraction(66, 100));
  CHECK(decimal_towards(Towards::above, fraction(2, 3), 2) == fraction(67, 100));
  CHECK(decimal_towards(Towards::below, fraction(-2, 3), 2) == fraction(-67, 100));
  CHECK(decimal_towards(Towards::above, fraction(-2, 3), 2) == fraction(-66, 100));
  CHECK(decimal_towards(Towards::below, fraction(-1, 4), 2) == fraction(-1, 4));
}

}  // namespace
}  // namespace hullproof
