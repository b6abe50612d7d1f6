// The least distance from a point of each class to a point of another.
#include <algorithm>

#include "core/resources.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// Every point of class k is at a squared distance of at least lower[k] from each foreign point.
void require_all_apart(const Points& points, const std::vector<Rational>& lower) {
  const Matrix& x = points.coordinates;
  spend(0.5 * points.size() * points.size() * dot_steps(x.columns(), x.bits(), x.bits()));
  // By class, the least whole numerator that reaches the bound.
  std::vector<Integer> least(lower.size());
  for (std::size_t k = 0; k < lower.size(); ++k)
    least[k] = ceiling_of(times(lower[k], Rational(x.denominator() * x.denominator())));
  std::vector<Integer> norms(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) dot(norms[i], x, i, x, i);
  for_blocks(points.size(), 32, [&](std::size_t begin, std::size_t end) {
    Integer square;
    for (std::size_t j = begin + 1; j < points.size(); ++j) {
      for (std::size_t i = begin; i < std::min(j, end); ++i) {
        if (points.labels[i] == points.labels[j]) continue;
        dot(square, x, i, x, j);
        square *= -2;
        square += norms[i];
        square += norms[j];
        for (const std::uint32_t k : {points.labels[i], points.labels[j]}) {
          if (square >= least[k]) continue;
          reject("the squared distance of rows ", i, " and ", j,
                 ", and lower: ", failure(squared_distance(x, i, x, j), Is::at_least, lower[k]));
        }
      }
    }
  });
}

}  // namespace

std::string check_class_distance(Facts& facts, const Json& value) {
  const Object claim(value, {"kind", "pairs", "lower", "upper"});
  const Points& points = facts.points();
  const std::size_t classes = points.names.size();
  const Indices pairs = claim.list("pairs", points.size());
  require(pairs.size() == 2 * classes, "pairs does not name two rows for each class");
  const std::vector<Rational> upper = values_of(claim.row("upper", classes), 0);
  std::vector<Rational> lower;
  if (claim.has("lower")) lower = values_of(claim.row("lower", classes), 0);
  std::string statement = "The squared distance from a class to the nearest point of another is";
  for (std::size_t k = 0; k < classes; ++k) {
    const std::uint32_t own = pairs[2 * k];
    const std::uint32_t foreign = pairs[2 * k + 1];
    require(points.labels[own] == k && points.labels[foreign] != k, "rows ", own, " and ", foreign,
            " are not one of class ", points.names[k], " and one of another");
    require_that(squared_distance(points.coordinates, own, points.coordinates, foreign),
                 Is::at_most, upper[k], "the squared distance of rows ", own, " and ", foreign,
                 ", and upper");
    const bool exact = !lower.empty() && lower[k] == upper[k];
    statement += words(k == 0 ? " " : "; ",
                       exact           ? ""
                       : lower.empty() ? "at most "
                                       : show(lower[k], Round::down) + " to ",
                       show(upper[k], exact ? Round::nearest : Round::up), " for ", points.names[k],
                       " (", name_rows({own, foreign}), ")");
  }
  if (!lower.empty()) require_all_apart(points, lower);
  return statement +
         ". No classifier is right within r of both rows of a pair, if they are at most 2r apart.";
}

}  // namespace hullproof_check
