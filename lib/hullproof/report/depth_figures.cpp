// What the claims say layer by layer, as `probe` makes them: separable pairs, and distances.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/charts.hpp"
#include "hullproof/report/pairs.hpp"

namespace hullproof {
namespace {

struct DepthSummary {
  std::size_t separable = 0;
  std::size_t overlapping = 0;
  const nlohmann::json* distortion = nullptr;
};

using DepthSummaries = std::map<std::size_t, DepthSummary>;

DepthSummaries summaries_of(const Contents& contents) {
  DepthSummaries depths;
  for (const auto& [pair, facts] : pairs_of(contents, false)) {
    if (!pair.second) continue;
    ++(facts.separable ? depths[pair.depth].separable : depths[pair.depth].overlapping);
  }
  for (const nlohmann::json* claim : contents.claims("distortion")) {
    if (const auto found = depths.find(claim->at("depth")); found != depths.end()) {
      found->second.distortion = claim;
    }
  }
  return depths;
}

Axis depth_axis(const Contents& contents, const DepthSummaries& depths) {
  const bool by_node = contents.graph && std::ranges::any_of(depths, [&](const auto& own) {
                         return !contents.layer_at.contains(own.first);
                       });
  std::vector<std::string> names;
  for (const auto& [depth, summary] : depths) {
    const bool renumbered = !by_node && contents.layer_at.contains(depth);
    const std::size_t number = renumbered ? contents.layer_at.at(depth) : depth;
    names.push_back(depth == 0 ? "input" : std::to_string(number));
  }
  return axis_of_places(names, by_node ? "at node" : "after layer");
}

Figure separability_figure(const Contents& contents, const DepthSummaries& depths) {
  const std::size_t pairs = contents.names.size() * (contents.names.size() - 1) / 2;
  Plot plot({depth_axis(contents, depths), axis_of_counts(pairs, "pairs of classes")},
            large_figure);
  std::vector<std::size_t> overlapping;
  bool is_short = false;
  for (const auto& [depth, summary] : depths) {
    const std::size_t place = overlapping.size();
    const std::size_t below = overlapping.emplace_back(summary.overlapping);
    const std::size_t top = below + summary.separable;
    if (below > 0) plot.polygons({bar_at(place, 0, below)}, bar_style(class_colour(1)));
    if (top > below) plot.polygons({bar_at(place, below, top)}, bar_style(class_colour(0)));
    is_short = is_short || top < pairs;
  }
  plot.name_line(swatch_style(class_colour(0)), "separable");
  plot.name_line(swatch_style(class_colour(1)), "overlapping");
  const std::string title = "Separable pairs, layer by layer";
  return {"separability-by-layer", title,
          fmt::format(
              "Proved to overlap, from left to right: {} of {}.{}", fmt::join(overlapping, ", "),
              counted(pairs, "pair"),
              is_short ? " Where a bar is short, the certificate says nothing of the others." : ""),
          plot.svg(title)};
}

std::optional<Figure> distortion_figure(const Contents& contents, const DepthSummaries& depths) {
  // By place: the least and the greatest factor, as logarithms. A factor of 0 has none.
  std::map<std::size_t, std::array<std::optional<double>, 2>> ranges;
  double low = 0;
  double high = 0;
  std::size_t place = 0;
  bool collapses = false;
  for (const auto& [depth, summary] : depths) {
    for (std::size_t side = 0; summary.distortion != nullptr && side < 2; ++side) {
      const Rational ratio =
          number_at(summary.distortion->at(side == 0 ? "smallest" : "largest"), "ratio");
      std::optional<double>& end = ranges[place][side];
      collapses = collapses || ratio == 0;
      if (ratio == 0) continue;
      end = decades(ratio) / 2;
      low = std::min(low, *end);
      high = std::max(high, *end);
    }
    ++place;
  }
  if (ranges.empty()) return std::nullopt;
  const Axis factors = logarithmic_axis(low, high, "stretch");
  Plot plot({depth_axis(contents, depths), factors}, large_figure);
  for (const auto& [at, ends] : ranges) {
    const double bottom = factors.low.get_d();
    plot.polygons({bar_at(at, ends[0].value_or(bottom), ends[1].value_or(bottom))},
                  bar_style(class_colour(0)));
  }
  plot.line(0, 1, 0, separator_style);
  plot.name_line(separator_style, "distances kept");
  const std::string title = "Distances, layer by layer";
  return Figure{
      "distances-by-layer", title,
      fmt::format("Each bar runs from the least to the greatest stretch among the pairs of points "
                  "that were measured.{}",
                  collapses ? " Where it reaches the bottom, two points have become one." : ""),
      plot.svg(title)};
}

}  // namespace

std::vector<Figure> depth_figures(const Contents& contents) {
  const DepthSummaries depths = summaries_of(contents);
  if (depths.size() < 2) return {};
  std::vector<Figure> figures = {separability_figure(contents, depths)};
  if (std::optional<Figure> figure = distortion_figure(contents, depths))
    figures.push_back(*figure);
  return figures;
}

}  // namespace hullproof
