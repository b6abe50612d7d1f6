// Parts that cover the points, with a hyperplane between any two of different classes.
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// The hyperplanes of a decomposition, and the side of each on which a part lies.
class Sides {
 public:
  Sides(const Object& claim, const Matrix& points, const std::vector<Indices>& parts)
      : points_(points), parts_(parts) {
    for (const Object& plane : claim.objects("hyperplanes", {"weights", "bias"})) {
      planes_.emplace_back(plane.row("weights", points.columns()), plane.number("bias"));
    }
  }

  std::size_t hyperplanes() const { return planes_.size(); }

  /// Rejects a part that is not strictly on one side.
  bool is_positive(std::size_t plane, std::size_t part) {
    const auto [known, is_new] = positive_.try_emplace({plane, part});
    if (!is_new) return known->second;
    const auto& [weights, bias] = planes_[plane];
    const auto [least, greatest] = range_on(points_, parts_[part], weights);
    known->second = holds(least.value, Is::above, -bias);
    if (!known->second && greatest.value >= -bias) {
      reject("hyperplane ", plane, " is ", show(least.value + bias), " <= 0 at row ", least.row,
             " and ", show(greatest.value + bias), " >= 0 at row ", greatest.row, " of part ",
             part);
    }
    return known->second;
  }

 private:
  const Matrix& points_;
  const std::vector<Indices>& parts_;
  std::vector<std::pair<Matrix, Rational>> planes_;
  std::map<std::pair<std::size_t, std::size_t>, bool> positive_;
};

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

  Sides sides(claim, depth == 0 ? points.coordinates : images, parts);
  const Indices pairs = claim.list("pairs", sides.hyperplanes());
  std::size_t used = 0;
  for_foreign_pairs(classes, [&](std::size_t i, std::size_t j) {
    require(used < pairs.size(), "parts ", i, " and ", j, " have no hyperplane");
    const std::size_t plane = pairs[used++];
    const bool first_is_positive = sides.is_positive(plane, i);
    require(first_is_positive != sides.is_positive(plane, j), "hyperplane ", plane, " is ",
            first_is_positive ? "> 0" : "< 0", " on both part ", i, " and part ", j);
  });
  require(used == pairs.size(), "pairs has ", pairs.size(), " entries, not ", used);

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
