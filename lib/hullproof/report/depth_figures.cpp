// What the claims say layer by layer, as `probe` makes them: separable pairs, and distances.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/report/contents.hpp"

namespace hullproof {
namespace {

/// Two of them stand side by side.
constexpr double depth_figure_side = 440;
constexpr std::size_t separable_colour = 0;
constexpr std::size_t overlapping_colour = 1;

struct DepthSummary {
  /// Pairs of classes; a certificate may prove one twice.
  std::set<std::set<std::string>> separable;
  std::set<std::set<std::string>> overlapping;
  const nlohmann::json* distortion = nullptr;
};

using DepthSummaries = std::map<std::size_t, DepthSummary>;

DepthSummaries summaries_of(const Contents& contents) {
  DepthSummaries depths;
  for (const bool apart : {true, false}) {
    for (const nlohmann::json* claim : contents.claims(apart ? "separation" : "overlap")) {
      const std::set<std::string> pair = {claim->at("first").value("classes", " "),
                                          claim->at("second").value("classes", " ")};
      if (std::ranges::any_of(pair, [](const auto& list) { return decode_list(list).size() != 1; }))
        continue;
      DepthSummary& summary = depths[claim->value("depth", 0U)];
      (apart ? summary.separable : summary.overlapping).insert(pair);
    }
  }
  for (const nlohmann::json* claim : contents.claims("distortion")) {
    if (const auto found = depths.find(claim->at("depth")); found != depths.end()) {
      found->second.distortion = claim;
    }
  }
  return depths;
}

/// A place for each depth, at 0, 1, 2, …
Axis depth_axis(const Contents& contents, const DepthSummaries& depths) {
  Axis axis{Rational(-1, 2), depths.size() - Rational(1, 2),
            contents.network ? "after layer" : "at node"};
  const std::size_t stride = 1 + depths.size() / 12;
  std::size_t place = 0;
  for (const auto& [depth, summary] : depths) {
    if (place % stride == 0) {
      axis.names.emplace_back(
          place, depth == 0 ? "input" : std::to_string(depth - (contents.network ? 1 : 0)));
    }
    ++place;
  }
  return axis;
}

Outline bar_at(std::size_t place, const Rational& from, const Rational& to) {
  const Rational left = place - Rational(1, 3);
  const Rational right = place + Rational(1, 3);
  return {{left, from}, {right, from}, {right, to}, {left, to}};
}

std::string bar_style(std::size_t colour) {
  return fmt::format(R"(class="bar" fill="{0}" stroke="{0}")", class_colour(colour));
}

Figure separability_figure(const Contents& contents, const DepthSummaries& depths) {
  const std::size_t pairs = contents.names.size() * (contents.names.size() - 1) / 2;
  Axis counts{0, pairs, "pairs of classes"};
  for (std::size_t k = 0; pairs < 9 && k <= pairs; ++k)
    counts.names.emplace_back(k, std::to_string(k));
  Plot plot({depth_axis(contents, depths), counts}, depth_figure_side);
  std::vector<std::size_t> overlapping;
  for (const auto& [depth, summary] : depths) {
    const std::size_t place = overlapping.size();
    const std::size_t below = overlapping.emplace_back(summary.overlapping.size());
    if (below > 0) plot.polygons({bar_at(place, 0, below)}, bar_style(overlapping_colour));
    if (summary.separable.empty()) continue;
    plot.polygons({bar_at(place, below, below + summary.separable.size())},
                  bar_style(separable_colour));
  }
  plot.name_line(bar_style(separable_colour) + R"( stroke-width="6")", "separable");
  plot.name_line(bar_style(overlapping_colour) + R"( stroke-width="6")", "overlapping");
  const std::string title = "Separable pairs, layer by layer";
  return {"separability-by-layer", title,
          fmt::format("Overlapping, from left to right: {} of {} pairs. Where a bar is short, the "
                      "certificate says nothing of the other pairs.",
                      fmt::join(overlapping, ", "), pairs),
          plot.svg(title)};
}

/// The decimal logarithm of the root, for a positive square of any size.
double root_decades(const Rational& square) {
  long exponent = 0;
  const double mantissa = mpf_get_d_2exp(&exponent, mpf_class(square, 64).get_mpf_t());
  return (std::log10(mantissa) + exponent * std::log10(2.0)) / 2;
}

std::optional<Figure> distortion_figure(const Contents& contents, const DepthSummaries& depths) {
  // By place: the least and the greatest factor, as logarithms. A factor of 0 has none.
  std::map<std::size_t, std::array<std::optional<double>, 2>> ranges;
  double low = 0;
  double high = 0;
  std::size_t place = 0;
  for (const auto& [depth, summary] : depths) {
    for (std::size_t side = 0; summary.distortion != nullptr && side < 2; ++side) {
      const Rational ratio = decode_number(
          text_at(summary.distortion->at(side == 0 ? "smallest" : "largest"), "ratio"));
      std::optional<double>& end = ranges[place][side];
      if (ratio == 0) continue;
      end = root_decades(ratio);
      low = std::min(low, *end);
      high = std::max(high, *end);
    }
    ++place;
  }
  if (ranges.empty()) return std::nullopt;
  Axis factors{std::floor(low - 0.05), std::ceil(high + 0.05), "distance over input distance"};
  const long stride = 1 + static_cast<long>(high - low) / 8;
  for (long power = factors.low.get_num().get_si(); power <= factors.high; power += stride) {
    factors.names.emplace_back(power, approximate(decimal_power(power)));
  }
  Plot plot({depth_axis(contents, depths), factors}, depth_figure_side);
  for (const auto& [at, ends] : ranges) {
    const double bottom = factors.low.get_d();
    plot.polygons({bar_at(at, ends[0].value_or(bottom), ends[1].value_or(bottom))},
                  bar_style(separable_colour));
  }
  plot.line(0, 1, 0, separator_style);
  plot.name_line(separator_style, "distances kept");
  const std::string title = "Distances, layer by layer";
  return Figure{
      "distances-by-layer", title,
      "Each bar runs from the most shrunk pair of points to the most stretched, among the "
      "points that the statements name. One that reaches the bottom has a pair with one image.",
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
