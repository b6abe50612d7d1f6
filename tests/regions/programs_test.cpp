#include <catch2/catch.hpp>

#include "hullproof/regions/nearest_offset.hpp"
#include "hullproof/regions/simplex.hpp"

namespace hullproof {
namespace {

TEMPLATE_TEST_CASE("the simplex method finds the least first variable, or shows that none fits", "",
                   double, Rational) {
  using T = TestType;
  Simplex<T> simplex;
  const auto least_above_both = [&](const T& ceiling) {
    // The least t with t ≥ x and t ≥ 3 − 3x, for x from 0 to 1.
    simplex.clear();
    simplex.add_variable(-10, ceiling);
    simplex.add_variable(0, 1);
    simplex.add_row(std::vector<T>{1, -1}, T(0), {});
    simplex.add_row(std::vector<T>{1, 3}, T(3), {});
    return simplex.solve({});
  };
  REQUIRE(least_above_both(10) == Simplex<T>::Status::optimal);
  CHECK((4 * simplex.value(0) == 3 && 4 * simplex.value(1) == 3));
  CHECK((4 * simplex.multiplier(2) == 3 && 4 * simplex.multiplier(3) == 1));
  CHECK(least_above_both(0.5) == Simplex<T>::Status::infeasible);
}

TEST_CASE("the nearest offset rests on the limits that exclude 0") {
  NearestOffset nearest(2);
  CHECK_FALSE(nearest.add({{1, 0}, 1}, {}));
  REQUIRE(nearest.add({{-3, -4}, -5}, {}));
  CHECK(nearest.point() == Vector{fraction(3, 5), fraction(4, 5)});
  REQUIRE(nearest.add({{-1, 0}, -1}, {}));
  CHECK(nearest.point() == Vector{1, fraction(1, 2)});
  REQUIRE(nearest.add({{-1, 0}, -2}, {}));
  CHECK(nearest.point() == Vector{2, 0});
  CHECK_FALSE(nearest.add({{1, 0}, 1}, {}));
}

}  // namespace
}  // namespace hullproof
