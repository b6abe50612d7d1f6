#include <catch2/catch.hpp>
#include <numeric>

#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/paper/decomposition/hull_vertices.hpp"
#include "small_sets.hpp"

namespace hullproof::testing {
namespace {

/// Tries every way to put the rows from `row` on into parts, and lowers `best`.
void try_all_partitions(const Points& points, std::vector<Part>& parts, std::uint32_t row,
                        std::size_t& best) {
  if (parts.size() >= best) return;
  if (row == points.size()) {
    best = parts.size();
    return;
  }
  const std::uint32_t label = points.labels()[row];
  const std::size_t open = parts.size();
  for (std::size_t k = 0; k <= open; ++k) {
    if (k == open) parts.push_back({label, {}});
    if (parts[k].label != label) continue;
    parts[k].rows.push_back(row);
    const auto clear = [&](const Part& other) {
      return other.label == label ||
             separable_by_elimination(points.coordinates(), parts[k].rows, other.rows);
    };
    if (std::ranges::all_of(parts, clear)) try_all_partitions(points, parts, row + 1, best);
    parts[k].rows.pop_back();
  }
  parts.pop_back();
}

bool has_point_inside(const Points& points, std::uint32_t label) {
  return std::ranges::any_of(points.rows_of(1 - label), [&](std::uint32_t row) {
    return !separable_by_elimination(points.coordinates(), points.rows_of(label), {row});
  });
}

TEST_CASE("the smallest DCHD agrees with brute force") {
  CHECK(rc::check([] {
    const Points points = disjoint_points(pick(4, 10), 2, pick(2, 3));
    std::vector<Part> parts;
    std::size_t expected = points.size() + 1;
    try_all_partitions(points, parts, 0, expected);
    const FewestParts minimal = decompose_minimally(points, pick(0, 1));
    certify(points, minimal).check();
    RC_ASSERT_FALSE(minimal.undecided());
    RC_ASSERT(minimal.lower_bound == expected);
    RC_ASSERT(minimal.structure.decomposition->parts.size() == expected);

    const FewestParts sequential = decompose_sequentially(points, {}, pick(0, 1));
    certify(points, sequential).check();
    const std::vector<std::size_t> counts = sequential.structure.decomposition->parts_by_class();
    std::vector<std::size_t> proved(counts.size(), 1);
    for (const LowerBound& bound : sequential.bounds) proved[bound.classes.at(0)] = bound.parts;
    RC_ASSERT(counts == proved);
  }));
}

TEST_CASE("the category agrees with brute force") {
  CHECK(rc::check([] {
    const Points points = disjoint_points(pick(3, 8), 3, 2);
    const Structure structure = decompose(points);
    certify(points, structure).check();
    const Category expected =
        separable_by_elimination(points.coordinates(), points.rows_of(0), points.rows_of(1))
            ? Category::linearly_separable
        : has_point_inside(points, 0) && has_point_inside(points, 1)
            ? Category::convexly_inseparable
            : Category::convexly_separable;
    RC_ASSERT(structure.category == expected);
  }));
}

TEST_CASE("a hull's vertices are the points outside the hull of the others") {
  CHECK(rc::check([] {
    const Points points = disjoint_points(pick(2, 9), 3, 2);
    Rows all(points.size());
    std::iota(all.begin(), all.end(), 0);
    Rows expected;
    for (const std::uint32_t row : all) {
      Rows others = all;
      std::erase(others, row);
      if (separable_by_elimination(points.coordinates(), {row}, others)) expected.push_back(row);
    }
    Rows vertices = hull_vertices(points.coordinates(), all);
    std::ranges::sort(vertices);
    RC_ASSERT(vertices == expected);
  }));
}

TEST_CASE("each theorem is proved, or its hypothesis refuted") {
  CHECK(rc::check([] {
    const Points points = disjoint_points(pick(3, 12), 4, pick(2, 3));
    const int theorem = pick(points.classes() == 2 ? 2 : 5, 7);
    const Proof proof = prove(points, {theorem == 7 ? std::nullopt : std::optional(theorem)});
    certify(points, proof).check();
    const bool fails = theorem == 5
                           ? proof.structure.first_overlap() != nullptr
                           : theorem == 2 && proof.structure.convex.inner_points.size() == 2;
    RC_ASSERT(proof.verdict ==
              (fails ? Proof::Verdict::hypothesis_fails : Proof::Verdict::separated));
    RC_ASSERT(proof.network.has_value() == !fails);
  }));
}

}  // namespace
}  // namespace hullproof::testing
