#include "hullproof/distances/points/point_audit.hpp"

#include <algorithm>
#include <functional>

#include "hullproof/exact/enclosure.hpp"

namespace hullproof {

Vector certified_radii(const Coordinates& outputs, const Rational& lipschitz_squared,
                       const Rational& drift) {
  Vector radii(outputs.size());
  for (std::size_t row = 0; row < outputs.size() && lipschitz_squared > 0; ++row) {
    IntegerVector levels = outputs.numerators(row);
    std::partial_sort(levels.begin(), levels.begin() + 2, levels.end(), std::greater());
    const Rational lead = fraction(levels[0] - levels[1], outputs.denominator()) - 2 * drift;
    if (lead <= 0) continue;
    const Rational root = root_towards(Towards::below, lead * lead / (2 * lipschitz_squared), 6);
    radii[row] = decimal_towards(Towards::below, root, 6);
  }
  return radii;
}

DepthFindings separate_by_depth(const Graph& graph, const std::vector<std::size_t>& nodes,
                                const Points& points, const Budget& budget) {
  DepthFindings depths;
  if (points.classes() < 2) return depths;
  std::vector<Question> open = every_pair(points);
  for (std::size_t depth = 0; depth < nodes.size() && !open.empty(); ++depth) {
    std::vector<Finding>& findings = depths.emplace_back();
    try {
      findings = separate_classes(
          depth == 0 ? points
                     : points.moved_to(evaluate(graph, points.coordinates(), nodes[depth], budget)),
          open, false, budget);
    } catch (const OutOfTime&) {
      findings = undecided_findings(open);
    }
    open.clear();
    for (const Finding& finding : findings) {
      if (finding.overlapping()) open.push_back(finding.question);
    }
  }
  return depths;
}

}  // namespace hullproof
