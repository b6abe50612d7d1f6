// The library shares GLPK and FLINT with the program that links it.
#include <glpk.h>
#include <malloc.h>

#include <catch2/catch.hpp>
#include <thread>

#include "hullproof/exact/linear_system.hpp"
#include "hullproof/hulls/separation.hpp"

namespace hullproof::testing {
namespace {

TEST_CASE("a client's GLPK problem outlives a search") {
  glp_prob* own = glp_create_prob();
  glp_add_rows(own, 3);
  int before = 0;
  int after = 0;
  glp_mem_usage(&before, nullptr, nullptr, nullptr);
  const Coordinates points(std::vector<Vector>{{0}, {2}, {1}});
  CHECK(std::holds_alternative<Overlap>(separate(points, {0, 1}, {2}, {}, Route::glpk_basis)));
  glp_mem_usage(&after, nullptr, nullptr, nullptr);
  REQUIRE(after == before);
  CHECK(glp_get_num_rows(own) == 3);
  glp_delete_prob(own);
}

TEST_CASE("FLINT's cache goes with its thread") {
  IntegerMatrix matrix(1, 1);
  matrix(0, 0) = Integer(1) << 200;
  const auto in_use_after_threads = [&] {
    for (int k = 0; k < 50; ++k) std::thread([&] { row_products(matrix); }).join();
    return mallinfo2().uordblks;
  };
  const std::size_t before = in_use_after_threads();
  // One cache takes more than 100 kB.
  CHECK(in_use_after_threads() < before + 100'000);
}

}  // namespace
}  // namespace hullproof::testing
