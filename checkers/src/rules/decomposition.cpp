// Parts that cover the points, with a hyperplane between any two of different classes.
#include "core/resources.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

using PartPairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// Rejects unless the hyperplane is > 0 on one part of each pair and < 0 on the other.
void require_between(const Object& plane, std::size_t index, const PartPairs& pairs,
                     const Matrix& points, const std::vector<Indices>& parts) {
  const Matrix weights = plane.row("weights", points.columns());
  const Rational bias = plane.number("bias");
  spend(
      parts.size() / 16.0 +
      dot_steps(32, bits_of(bias), bits_of(weights.denominator()) + bits_of(points.denominator())));
  const Rational level = -bias * weights.denominator() * points.denominator();
  std::vector<signed char> sides(parts.size());
  for (const auto& [i, j] : pairs) {
    for (const std::uint32_t part : {i, j}) {
      if (sides[part] != 0) continue;
      sides[part] = static_cast<signed char>(side_of(points, parts[part], weights, level));
      if (sides[part] != 0) continue;
      const auto [least, greatest] = range_on(points, parts[part], weights);
      reject("hyperplane ", index, " is ", show(least.value + bias), " <= 0 at row ", least.row,
             " and ", show(greatest.value + bias), " >= 0 at row ", greatest.row, " of part ",
             part);
    }
    require(sides[i] != sides[j], "hyperplane ", index, " is ", sides[i] > 0 ? "> 0" : "< 0",
            " on both part ", i, " and part ", j);
  }
}

/// The class of each part; rejects unless every point is in exactly one.
Indices classes_of_partition(const Points& points, const std::vector<Indices>& parts) {
  Indices classes;
  std::vector<bool> covered(points.size());
  for (const Indices& part : parts) {
    classes.push_back(
        within(words("part ", classes.size()), [&] { return points.class_of(part); }));
    for (const std::uint32_t row : part) {
      require(!covered[row], "row ", row, " is in the parts twice");
      covered[row] = true;
    }
  }
  for (std::size_t row = 0; row < points.size(); ++row) {
    require(covered[row], "row ", row, " is in no part");
  }
  return classes;
}

}  // namespace

std::string check_decomposition(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "parts", "hyperplanes", "pairs", "depth"});
  const Points& points = facts.points();
  require(points.names.size() >= 2, "there is one class only");
  const std::size_t depth = facts.depth_of(claim);
  const std::vector<Indices> parts = claim.lists("parts", points.size());
  const Indices classes = classes_of_partition(points, parts);
  const Matrix images = depth == 0 ? Matrix() : facts.images(depth, first_indices(points.size()));

  const std::vector<Object> planes = claim.objects("hyperplanes", {"weights", "bias"});
  const Indices pairs = claim.list("pairs", planes.size());
  std::vector<PartPairs> by_plane(planes.size());
  std::size_t used = 0;
  for_foreign_pairs(classes, [&](std::size_t i, std::size_t j) {
    require(used < pairs.size(), "parts ", i, " and ", j, " have no hyperplane");
    by_plane[pairs[used++]].emplace_back(i, j);
  });
  require(used == pairs.size(), "pairs has ", pairs.size(), " entries, not ", used);
  for_blocks(planes.size(), 1 + planes.size() / 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k)
      require_between(planes[k], k, by_plane[k], depth == 0 ? points.coordinates : images, parts);
  });

  std::vector<std::size_t> counts(points.names.size());
  for (const std::uint32_t label : classes) ++counts[label];
  std::string shares;
  for (std::size_t k = 0; k < counts.size(); ++k) {
    shares += words(k > 0 ? ", " : "", counts[k], " of ", points.names[k]);
  }
  facts.parts[depth] = counts;
  return words(depth == 0 ? "The" : "After " + facts.name_between(0, depth) + ", the",
               " points have a disjoint convex hull decomposition (DCHD) into ", parts.size(),
               " parts: ", shares, ".");
}

}  // namespace hullproof_check
