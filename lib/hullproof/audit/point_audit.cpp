#include "hullproof/audit/point_audit.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/numeral.hpp"

namespace hullproof {
namespace {

std::optional<std::size_t> output_named(const std::string& label,
                                        const std::vector<std::string>& names,
                                        std::size_t outputs) {
  if (!names.empty()) {
    const auto found = std::ranges::find(names, label);
    return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
  }
  ShortNumber number;
  if (!parse_short_decimal(label, '.', number) || number.negative || number.exponent != 0 ||
      number.magnitude >= outputs) {
    return std::nullopt;
  }
  return number.magnitude;
}

/// `images_at` is called for the depths from 1 on, in order, and may throw OutOfTime.
DepthFindings until_separable(const Points& points, std::size_t count, const Budget& budget,
                              const std::function<Coordinates(std::size_t)>& images_at) {
  DepthFindings depths;
  if (points.classes() < 2) return depths;
  std::vector<Question> open = every_pair(points);
  for (std::size_t depth = 0; depth < count && !open.empty(); ++depth) {
    std::vector<Finding>& findings = depths.emplace_back();
    try {
      findings = separate_classes(depth == 0 ? points : points.moved_to(images_at(depth)), open,
                                  false, budget);
    } catch (const OutOfTime&) {
      for (const Question& question : open) findings.push_back({question, Undecided{}, {}});
    }
    open.clear();
    for (const Finding& finding : findings) {
      if (finding.overlapping()) open.push_back(finding.question);
    }
  }
  return depths;
}

}  // namespace

Vector certified_radii(const Coordinates& outputs, const Rational& lipschitz_squared) {
  Vector radii(outputs.size());
  for (std::size_t row = 0; row < outputs.size() && lipschitz_squared > 0; ++row) {
    IntegerVector levels = outputs.numerators(row);
    std::partial_sort(levels.begin(), levels.begin() + 2, levels.end(), std::greater());
    const Rational lead = fraction(levels[0] - levels[1], outputs.denominator());
    const Rational root = root_towards(Towards::below, lead * lead / (2 * lipschitz_squared), 6);
    radii[row] = decimal_towards(Towards::below, root, 6);
  }
  return radii;
}

std::optional<std::vector<std::size_t>> outputs_of_classes(
    const Points& points, const std::vector<std::string>& output_names, std::size_t outputs) {
  std::vector<std::size_t> indices;
  for (const std::string& label : points.class_names()) {
    if (const auto index = output_named(label, output_names, outputs)) indices.push_back(*index);
  }
  if (indices.size() == points.classes()) return indices;
  if (!output_names.empty() || points.classes() != outputs) return std::nullopt;
  indices.resize(outputs);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

DepthFindings separate_by_depth(const Network& network, const Points& points,
                                const Budget& budget) {
  Coordinates images = points.coordinates();
  return until_separable(points, network.layers.size() + 1, budget, [&](std::size_t depth) {
    return images = evaluate(network.layers[depth - 1], images);
  });
}

DepthFindings separate_by_depth(const Graph& graph, const std::vector<std::size_t>& nodes,
                                const Points& points, const Budget& budget) {
  return until_separable(points, nodes.size(), budget, [&](std::size_t depth) {
    return evaluate(graph, points.coordinates(), nodes[depth], budget);
  });
}

}  // namespace hullproof
