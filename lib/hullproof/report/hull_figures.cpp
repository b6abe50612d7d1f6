#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/decomposition/hull_vertices.hpp"
#include "hullproof/report/contents.hpp"
#include "hullproof/report/markup.hpp"
#include "hullproof/report/views.hpp"
#include "hullproof/separation/separation.hpp"

namespace hullproof {
namespace {

/// Those of the latest DCHD of the points, or else the classes.
std::vector<Rows> parts_shown(const Contents& contents) {
  std::vector<Rows> parts;
  if (const auto claims = contents.claims("decomposition", 0); !claims.empty()) {
    for (const nlohmann::json& part : claims.back()->at("parts"))
      parts.push_back(decode_list(part.get<std::string>()));
  } else {
    for (std::size_t k = 0; k < contents.names.size(); ++k)
      parts.push_back(contents.points.value().rows_of(k));
  }
  return parts;
}

/// The hulls of groups of rows as they appear in a view, with their corners and a sample of the
/// rest.
struct HullDrawing {
  std::vector<std::pair<std::uint32_t, Outline>> hulls;
  Rows rows;
  std::vector<Spot> spots;

  HullDrawing(const Contents& contents, const View& view, const std::vector<Rows>& groups,
              std::size_t most) {
    const Coordinates& coordinates = contents.points.value().coordinates();
    std::set<std::uint32_t> shown;
    Rows members;
    for (const Rows& group : groups) {
      const Coordinates sheet = view.sheet(coordinates, group);
      const Rows corners = hull_vertices(sheet, positions_in(group));
      const auto foreign = [&](auto row) {
        return contents.labels[row] != contents.labels[group[0]];
      };
      if (std::ranges::none_of(group, foreign))
        hulls.emplace_back(contents.labels[group[0]], spots_of(sheet, corners));
      for (const std::uint32_t corner : corners) shown.insert(group[corner]);
      members.insert(members.end(), group.begin(), group.end());
    }
    for (const std::uint32_t row : contents.sample(members, most)) shown.insert(row);
    rows.assign(shown.begin(), shown.end());
    spots = spots_of(view.sheet(coordinates, rows), positions_in(rows));
  }

  void draw(const Contents& contents, Plot& plot, double opacity) const {
    for (const auto& [label, outline] : hulls) {
      plot.polygons({outline},
                    fmt::format(R"(class="hull" fill="{0}" fill-opacity="{1}" stroke="{0}")",
                                class_colour(label), opacity));
    }
    contents.scatter(plot, rows, spots);
  }
};

std::vector<Unit> separators_shown(const Contents& contents) {
  const std::size_t n = contents.points.value().dimensions();
  std::vector<Unit> separators;
  if (const auto claims = contents.claims("decomposition", 0); !claims.empty()) {
    for (const nlohmann::json& plane : claims.back()->at("hyperplanes"))
      separators.push_back(decode_hyperplane(plane, n));
  } else {
    for (const nlohmann::json* claim : contents.claims("separation", 0))
      separators.push_back(decode_hyperplane(*claim, n));
  }
  return separators;
}

Vector common_point(const Coordinates& coordinates, const nlohmann::json& overlap) {
  const nlohmann::json& side = overlap.at("first_point");
  const Rows rows = decode_list(text_at(side, "rows"));
  return point_of(
      coordinates,
      {rows, over_common_denominator(decode_row(text_at(side, "weights"), rows.size()))});
}

struct SeparatedPair {
  std::string title;
  std::vector<Rows> groups;
  Unit hyperplane;
};

/// The pairs of parts whose smaller one is largest.
std::vector<SeparatedPair> pairs_of_parts(const Contents& contents, const nlohmann::json& claim,
                                          std::size_t most) {
  const std::vector<Rows> parts = parts_shown(contents);
  const Rows planes = decode_list(text_at(claim, "pairs"));
  std::vector<std::array<std::size_t, 3>> pairs;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (std::size_t j = i + 1; j < parts.size(); ++j) {
      if (contents.labels[parts[i][0]] != contents.labels[parts[j][0]])
        pairs.push_back({i, j, planes[pairs.size()]});
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), [&](const auto& pair) {
    return std::min(parts[pair[0]].size(), parts[pair[1]].size());
  });
  pairs.resize(std::min(most, pairs.size()));
  const auto name = [&](const Rows& part) {
    const std::uint32_t label = contents.labels[part[0]];
    const std::size_t all = std::ranges::count(contents.labels, label);
    const std::string own = shortened(contents.names[label], 40);
    return part.size() == all ? own : fmt::format("{} ({} of {})", own, part.size(), all);
  };
  std::vector<SeparatedPair> result;
  result.reserve(pairs.size());
  for (const auto& [i, j, plane] : pairs) {
    result.push_back(
        {name(parts[i]) + " against " + name(parts[j]),
         {parts[i], parts[j]},
         decode_hyperplane(claim.at("hyperplanes")[plane], contents.points.value().dimensions())});
  }
  return result;
}

std::vector<SeparatedPair> separated_pairs(const Contents& contents, std::size_t most) {
  if (const auto claims = contents.claims("decomposition", 0); !claims.empty()) {
    return pairs_of_parts(contents, *claims.back(), most);
  }
  std::vector<SeparatedPair> pairs;
  for (const nlohmann::json* claim : contents.claims("separation", 0)) {
    if (pairs.size() == most) break;
    const nlohmann::json& first = claim->at("first");
    const nlohmann::json& second = claim->at("second");
    pairs.push_back({shortened(contents.name_of(first), 40) + " against " +
                         shortened(contents.name_of(second), 40),
                     {contents.rows_of(first), contents.rows_of(second)},
                     decode_hyperplane(*claim, contents.points.value().dimensions())});
  }
  return pairs;
}

}  // namespace

Figure hull_figure(const Contents& contents) {
  const Coordinates& coordinates = contents.points.value().coordinates();
  View view = overview(coordinates.select(contents.sample(contents.all_rows, 1000)), 'x');
  if (const std::vector<std::string>& names = contents.coordinate_names;
      !names.empty() && names.size() <= 2) {
    view.x_label = names[0];
    if (names.size() == 2) view.y_label = names[1];
  }
  const std::vector<Rows> parts = parts_shown(contents);
  const HullDrawing drawing(contents, view, parts, 3000);
  Plot plot(view.window(drawing.spots), large_figure);
  const bool flat = coordinates.dimensions() <= 2;
  const std::vector<Unit> separators = flat ? separators_shown(contents) : std::vector<Unit>();
  const std::string style =
      separators.size() <= 6 ? separator_style : R"(stroke="#888" stroke-width=".5")";
  for (const Unit& separator : separators) {
    const Vector normal = dense_weights(separator, 2);
    plot.line(normal[0], normal[1], separator.bias, R"(class="separator" )" + style);
  }
  drawing.draw(contents, plot, flat ? 0.2 : parts.size() <= 8 ? 0.1 : 0.03);
  if (!separators.empty()) plot.name_line(style, "separator");

  const bool has_parts = !contents.claims("decomposition", 0).empty();
  const std::string title = has_parts ? fmt::format("The {} parts and their hulls", parts.size())
                                      : "The classes and their hulls";
  std::string caption = has_parts ? "No part's hull meets that of a part of another class. " : "";
  caption += view.note;
  if (!flat) caption += " Hulls that are disjoint may overlap in this projection.";
  if (const auto overlaps = contents.claims("overlap", 0);
      !has_parts && !overlaps.empty() && overlaps.size() <= 12) {
    for (const nlohmann::json* claim : overlaps)
      plot.ring(view.spot(common_point(coordinates, *claim)));
    caption += " A ring marks a point that is proved to lie in the hulls of two classes.";
  }
  if (drawing.rows.size() < coordinates.size()) {
    caption += fmt::format(" The hulls are those of all {} points, of which {} are drawn.",
                           coordinates.size(), drawing.rows.size());
  }
  return {"hulls", title, caption, plot.svg(title)};
}

std::vector<Figure> separator_figures(const Contents& contents) {
  const Coordinates& coordinates = contents.points.value().coordinates();
  std::vector<Figure> figures;
  if (coordinates.dimensions() <= 2) return figures;
  for (const auto& [title, groups, hyperplane] : separated_pairs(contents, 6)) {
    Rows rows = groups[0];
    rows.insert(rows.end(), groups[1].begin(), groups[1].end());
    const View view = view_along(coordinates.select(contents.sample(rows, 500)), hyperplane);
    const HullDrawing drawing(contents, view, groups, 800);
    Plot plot(view.window(drawing.spots), small_figure);
    drawing.draw(contents, plot, 0.12);
    plot.line(1, 0, 0, separator_style);
    figures.push_back({fmt::format("separator-{}", figures.size()), title, "", plot.svg(title)});
  }
  return figures;
}

}  // namespace hullproof
