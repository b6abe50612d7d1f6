// Two inputs of a region whose ratio keeps to a bound.
#include "core/claimed_region.hpp"
#include "core/pair_ratio.hpp"
#include "core/resources.hpp"
#include "rules.hpp"

namespace hullproof_check {
namespace {

/// The least or the greatest size of the difference of two enclosures.
Rational size_of_change(const PairRatio& ratio, const Enclosure& from, const Enclosure& to,
                        std::size_t only) {
  const auto change = [&](std::size_t j) {
    return Interval{to[j].lower - from[j].upper, to[j].upper - from[j].lower};
  };
  if (ratio.measure == PairRatio::Measure::slope)
    return ratio.is_most ? change(only).upper : change(only).lower;
  Rational size = 0;
  for (std::size_t j = 0; j < from.size(); ++j) {
    const auto [lower, upper] = change(j);
    const Rational own = ratio.is_most ? std::max<Rational>(-lower, upper)
                                       : positive_part(std::max<Rational>(lower, -upper));
    size = ratio.measure == PairRatio::Measure::max ? std::max(size, own) : size + times(own, own);
  }
  return size;
}

}  // namespace

std::string check_one_pair(Facts& facts, const Json& value) {
  const Object claim(value,
                     {"kind", "inputs", "node", "measure", "input", "value", "least", "most"});
  const Graph& graph = facts.graph();
  const PairRatio ratio(claim, graph);
  const std::vector<Object> inputs = claim.objects("inputs", {"input", "box", "around"});
  require(inputs.size() == 2, "there are not two inputs");
  std::array<Enclosure, 2> x;
  std::array<Enclosure, 2> z;
  std::array<std::string, 2> names;
  for (std::size_t k = 0; k < 2; ++k) {
    within(words("input ", k), [&] {
      const Matrix own = inputs[k].row("input", graph[0].width);
      names[k] = words(name_point(own, 0), ", which ", require_in_region(inputs[k], facts, own));
      x[k] = single_numbers(values_of(own, 0));
      z[k] = enclose_or_evaluate({graph, 0, ratio.node}, own)[0];
    });
  }
  for (std::size_t j = 0; ratio.measure == PairRatio::Measure::slope && j < x[0].size(); ++j)
    require(j == ratio.input || x[0][j].lower == x[1][j].lower, "the inputs differ in x", j);
  const Rational before = size_of_change(ratio, x[0], x[1], ratio.input);
  require_that(before, Is::above, 0, "the change of the input");
  require_that(size_of_change(ratio, z[0], z[1], ratio.value) / before,
               ratio.is_most ? Is::at_most : Is::at_least, ratio.bound, "the ratio");
  return words("In real arithmetic, the input ", names[0], " and the input ", names[1],
               " are two inputs", ratio.name_pairs(), " with ", ratio.name(graph), ".");
}

}  // namespace hullproof_check
