#include <catch2/catch.hpp>
#include <random>

#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "small_sets.hpp"

namespace hullproof::testing {
namespace {

Points two_classes(const std::vector<Vector>& rows, std::size_t first_count) {
  std::vector<std::string> labels(rows.size(), "b");
  std::fill_n(labels.begin(), first_count, "a");
  return {rows, labels};
}

/// Throws unless the checker accepts the evidence of this route.
bool checked_verdict(const Points& points, Route route) {
  const Finding finding{
      {0, 1}, separate(points.coordinates(), points.rows_of(0), points.rows_of(1), {}, route), {}};
  certify(points, std::vector{finding}).check();
  if (const auto* overlap = std::get_if<Overlap>(&finding.separation)) {
    REQUIRE(overlap->first.rows.size() + overlap->second.rows.size() <= points.dimensions() + 2);
  }
  return finding.separable();
}

/// Each cell is 0 with a chance that depends on its column, like the pixels of an image.
Points sparse_cloud(std::size_t count, std::size_t dimensions, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Vector> rows(count, Vector(dimensions));
  for (Vector& row : rows) {
    for (std::size_t j = 0; j < dimensions; ++j)
      row[j] = random() % (1 + j / 4) == 0 ? random() % 256 : 0;
  }
  return two_classes(rows, count / 2);
}

TEST_CASE("every route agrees with elimination on degenerate sets") {
  CHECK(rc::check([] {
    const int first = pick(1, 4);
    const Points points = two_classes(degenerate_rows(first + pick(1, 4), 3), first);
    const bool expected =
        separable_by_elimination(points.coordinates(), points.rows_of(0), points.rows_of(1));
    for (const Route route : {Route::floating_point, Route::glpk_basis, Route::exact_lp}) {
      RC_ASSERT(checked_verdict(points, route) == expected);
    }
  }));
}

TEST_CASE("the routes agree where half of all labellings are separable") {
  std::set<bool> verdicts;
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Points points = sparse_cloud(24 + 2 * seed, 14, seed);
    const bool verdict = checked_verdict(points, Route::floating_point);
    CHECK(checked_verdict(points, Route::glpk_basis) == verdict);
    CHECK(checked_verdict(points, Route::exact_lp) == verdict);
    verdicts.insert(verdict);
  }
  CHECK(verdicts.size() == 2);
}

TEST_CASE("wide sparse points get both verdicts") {
  CHECK(checked_verdict(sparse_cloud(110, 96, 1), Route::floating_point));
  CHECK_FALSE(checked_verdict(sparse_cloud(900, 96, 2), Route::floating_point));
}

TEST_CASE("the bounds on a margin meet") {
  CHECK(rc::check([] {
    const Points points = disjoint_points(pick(2, 6), 4, 2);
    const std::vector<Finding> findings = separate_classes(points, every_pair(points), true);
    certify(points, findings).check();
    RC_ASSERT(findings[0].margin.has_value() == findings[0].separable());
    if (findings[0].margin) RC_ASSERT(findings[0].margin->lower == findings[0].margin->upper);
  }));
}

TEST_CASE("a spent budget gives no verdict, and an enclosure of the margin") {
  const Points points = two_classes({{0, 0}, {3, 1}, {1, 2}}, 2);
  Budget spent;
  spent.interrupted = [] { return true; };
  const auto& [first, second] = std::tie(points.rows_of(0), points.rows_of(1));
  CHECK(std::holds_alternative<Undecided>(separate(points.coordinates(), first, second, spent)));
  const Margin bounds = margin(points.coordinates(), first, second, {{0, -2}, 3}, spent);
  CHECK((bounds.lower > 0 && bounds.lower <= fraction(5, 2) && fraction(5, 2) <= bounds.upper));
}

}  // namespace
}  // namespace hullproof::testing
