#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/hulls/projection.hpp"
#include "hullproof/hulls/separation.hpp"
#include "hullproof/paper/decomposition/hull_vertices.hpp"
#include "hullproof/report/charts.hpp"
#include "hullproof/report/pairs.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/views.hpp"

namespace hullproof {
namespace {

constexpr const char* joint_hull_style =
    R"(class="joint" fill="none" stroke="#888" stroke-width="1.2" stroke-dasharray="1 3")";

/// The hulls of groups of rows as they appear in a view, with their corners and a sample of the
/// rest.
struct HullDrawing {
  /// With its class, unless the group has several.
  std::vector<std::pair<std::optional<std::uint32_t>, Polyline>> hulls;
  Rows rows;
  std::vector<Spot> spots;

  HullDrawing(const Contents& contents, const View& view, const std::vector<Rows>& groups,
              std::size_t most) {
    const Coordinates& coordinates = contents.points.value().coordinates();
    std::set<std::uint32_t> shown;
    Rows members;
    for (const Rows& group : groups) {
      const Coordinates sheet = view.sheet(coordinates, group);
      const Rows corners = hull_vertices(sheet, run_of_rows(group.size()));
      const auto foreign = [&](auto row) {
        return contents.labels[row] != contents.labels[group[0]];
      };
      hulls.emplace_back(std::ranges::any_of(group, foreign)
                             ? std::nullopt
                             : std::optional(contents.labels[group[0]]),
                         spots_of(sheet, corners));
      for (const std::uint32_t corner : corners) shown.insert(group[corner]);
      members.insert(members.end(), group.begin(), group.end());
    }
    for (const std::uint32_t row : contents.sample(members, most)) shown.insert(row);
    rows.assign(shown.begin(), shown.end());
    spots = view.spots(coordinates, rows);
  }

  void draw(const Contents& contents, Plot& plot, double opacity) const {
    for (const auto& [label, outline] : hulls) {
      plot.polygons({outline},
                    label
                        ? fmt::format(R"(class="hull" fill="{0}" fill-opacity="{1}" stroke="{0}")",
                                      plot.colour(*label), opacity)
                        : joint_hull_style);
    }
    contents.scatter(plot, rows, spots);
  }
};

/// A hyperplane to draw between two sets.
struct DrawnSeparator {
  Unit hyperplane;
  /// Of the empty band around it, which it halves.
  Rational squared_width;
  /// No band is wider, if the margin is known.
  std::optional<Rational> squared_limit;

  bool is_widest() const { return squared_width == squared_limit; }
};

/// Along the normal of their margin, where that is known. The sets are separable.
DrawnSeparator separator_between(const Contents& contents, const ShownPair& pair) {
  const Coordinates& coordinates = contents.points.value().coordinates();
  const nlohmann::json* margin = margin_of(contents, pair);
  const Vector weights = margin != nullptr
                             ? row_at(*margin, "weights", coordinates.dimensions())
                             : dense_weights(pair.hyperplane, coordinates.dimensions());
  IntegerVector normal = over_common_denominator(weights).numerators;
  if (margin != nullptr && margin->at("first") != pair.first) {
    for (Integer& entry : normal) entry = -entry;
  }
  const Integer above = extent(coordinates, contents.rows_of(pair.first), normal).lowest;
  const Integer below = extent(coordinates, contents.rows_of(pair.second), normal).highest;
  const Vector whole(normal.begin(), normal.end());
  const Rational gap = fraction(above - below, coordinates.denominator());
  const Rational squared_width = gap * gap / dot(whole, whole);
  return {dense_unit(whole, -fraction(above + below, 2 * coordinates.denominator())), squared_width,
          margin != nullptr ? std::optional(number_at(*margin, "upper")) : std::nullopt};
}

std::string band_caption(const DrawnSeparator& drawn) {
  const std::string width = root_phrase(drawn.squared_width, drawn.squared_width);
  if (drawn.is_widest())
    return "Seen along the widest separator. The grey band is the margin, " + width + " wide.";
  return fmt::format(
      "Seen along one separator. Its grey band is {} wide, and the margin {}.", width,
      drawn.squared_limit ? "is at most " + decimal_root(Towards::above, *drawn.squared_limit)
                          : "may be wider");
}

/// The piece of a separator that lies beside the two sets, in one or two dimensions.
Polyline piece_beside(const Contents& contents, const ShownPair& pair, const Unit& separator,
                      const Window& window) {
  const Vector normal = dense_weights(separator, 2);
  const Rational& a = normal[0];
  const Rational& b = normal[1];
  const Coordinates& coordinates = contents.points.value().coordinates();
  if (coordinates.dimensions() == 1)
    return {{-separator.bias / a, window.y.low}, {-separator.bias / a, window.y.high}};
  // A place on the line is its product with (−b, a), which is whole like the normal.
  const IntegerVector along = {-b.get_num(), a.get_num()};
  const Extent first = extent(coordinates, contents.rows_of(pair.first), along);
  const Extent second = extent(coordinates, contents.rows_of(pair.second), along);
  const Rational spare = (abs(a) + abs(b)) * std::min(window.x.span(), window.y.span()) / 40;
  const auto at = [&](const Rational& place) -> Spot {
    const Rational square = a * a + b * b;
    return {(-a * separator.bias - b * place) / square, (a * place - b * separator.bias) / square};
  };
  return {at(fraction(std::min(first.lowest, second.lowest), coordinates.denominator()) - spare),
          at(fraction(std::max(first.highest, second.highest), coordinates.denominator()) + spare)};
}

void draw_lines(const std::vector<Unit>& separators, const std::string& style, Plot& plot) {
  for (const Unit& separator : separators) {
    const Vector normal = dense_weights(separator, 2);
    plot.line(normal[0], normal[1], separator.bias, R"(class="separator" )" + style);
  }
  plot.name_line(style, "separator");
}

/// So many lines leave the points in sight.
constexpr std::size_t few_lines = 6;

// These two draw in one or two dimensions, and return sentences for the caption.
std::string draw_part_separators(const Contents& contents, const nlohmann::json& claim,
                                 Plot& plot) {
  constexpr std::size_t most = 60;
  const nlohmann::json& planes = claim.at("hyperplanes");
  if (planes.empty()) return "";
  if (planes.size() > most)
    return fmt::format("The {} separators are too many to draw.", planes.size());
  std::vector<Unit> separators;
  for (const nlohmann::json& plane : planes)
    separators.push_back(decode_hyperplane(plane, contents.points.value().dimensions()));
  draw_lines(separators,
             planes.size() <= few_lines ? separator_style : R"(stroke="#888" stroke-width=".5")",
             plot);
  return "The separators need not be the widest.";
}

std::string draw_class_separators(const Contents& contents, Plot& plot) {
  constexpr std::size_t most = 800;
  std::vector<ShownPair> pairs = shown_pairs(contents, most + 1);
  if (pairs.size() > most) return "The separators are too many to draw.";
  std::erase_if(pairs, [](const ShownPair& pair) { return pair.errors != nullptr; });
  if (pairs.empty()) return "";
  std::vector<DrawnSeparator> all;
  std::vector<Unit> lines;
  std::map<std::uint32_t, std::size_t> narrowest;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    lines.push_back(all.emplace_back(separator_between(contents, pairs[k])).hyperplane);
    for (const nlohmann::json* set : {&pairs[k].first, &pairs[k].second}) {
      for (const std::uint32_t row : contents.sample(contents.rows_of(*set), 1)) {
        std::size_t& best = narrowest.try_emplace(contents.labels[row], k).first->second;
        if (all[k].squared_width < all[best].squared_width) best = k;
      }
    }
  }
  std::string sentence = std::ranges::all_of(all, &DrawnSeparator::is_widest)
                             ? "Each separator runs through the middle of its pair's margin."
                             : "The separators need not be the widest.";
  if (pairs.size() <= few_lines) {
    draw_lines(lines, separator_style, plot);
    return sentence;
  }
  std::set<std::size_t> chosen;
  for (const auto& [label, k] : narrowest) chosen.insert(k);
  const std::string style = R"(stroke="currentColor" stroke-width=".8")";
  for (const std::size_t k : chosen) {
    plot.segments({piece_beside(contents, pairs[k], lines[k], plot.window())},
                  R"(class="separator" )" + style);
  }
  plot.name_line(style, "separator");
  return fmt::format(
      "Of the {} separators, each class has only the one with its narrowest band drawn, and only "
      "beside the two hulls. {}",
      pairs.size(), sentence);
}

std::string draw_separators(const Contents& contents, Plot& plot) {
  const auto claims = contents.claims("decomposition", 0);
  return claims.empty() || claims.back()->at("parts").size() == contents.names.size()
             ? draw_class_separators(contents, plot)
             : draw_part_separators(contents, *claims.back(), plot);
}

Vector common_point(const Coordinates& coordinates, const nlohmann::json& overlap) {
  const nlohmann::json& side = overlap.at("first_point");
  const Rows rows = list_at(side, "rows");
  return point_of(coordinates,
                  {rows, over_common_denominator(row_at(side, "weights", rows.size()))});
}

/// The hull of some classes, in a drawing that has a hull for each class.
Polyline joint_hull(const HullDrawing& drawing, const Rows& classes) {
  std::vector<Vector> corners;
  for (const auto& [label, outline] : drawing.hulls) {
    if (!label || std::ranges::count(classes, *label) == 0) continue;
    for (const Spot& spot : outline) corners.push_back({spot.x, spot.y});
  }
  const Coordinates sheet(corners);
  return spots_of(sheet, hull_vertices(sheet, run_of_rows(corners.size())));
}

/// Marks the common points of a few overlaps. Returns a sentence for the caption.
std::string draw_rings(const Contents& contents, const View& view, const HullDrawing& drawing,
                       Plot& plot) {
  const std::vector<const nlohmann::json*> overlaps = contents.claims("overlap", 0);
  if (overlaps.empty() || overlaps.size() > 12) return "";
  const Coordinates& coordinates = contents.points.value().coordinates();
  const auto is_class = [](const nlohmann::json& set) {
    return set.contains("classes") && list_at(set, "classes").size() == 1;
  };
  std::set<std::string> kinds;
  std::vector<Polyline> joint;
  for (const nlohmann::json* claim : overlaps) {
    plot.ring(view.spot(common_point(coordinates, *claim)));
    const nlohmann::json& first = claim->at("first");
    const nlohmann::json& second = claim->at("second");
    for (const nlohmann::json* set : {&first, &second}) {
      if (set->contains("classes") && !is_class(*set))
        joint.push_back(joint_hull(drawing, list_at(*set, "classes")));
    }
    if (overlaps.size() == 1) {
      kinds.insert(fmt::format("in the hull of {} and in that of {}", contents.name_of(first),
                               contents.name_of(second)));
    } else if (!is_about_classes(contents, *claim)) {
      kinds.insert("in the hulls of two sets of rows");
    } else {
      kinds.insert(is_class(first) && is_class(second)
                       ? "in the hulls of two classes"
                       : "in the hull of one class and in that of the rest");
    }
  }
  plot.polygons(joint, joint_hull_style);
  if (!joint.empty()) plot.name_line(joint_hull_style, "hull of several classes");
  return fmt::format("A ring marks a point that is proved to lie {}.", fmt::join(kinds, ", or "));
}

std::string group_name(const Contents& contents, const nlohmann::json& set) {
  if (!set.contains("rows") || contents.claims("decomposition", 0).empty())
    return contents.name_of(set);
  const Rows part = list_at(set, "rows");
  const std::uint32_t label = contents.labels[part[0]];
  return fmt::format("{} ({} of {})", contents.quoted(label), part.size(),
                     std::ranges::count(contents.labels, label));
}

Figure separator_figure(const Contents& contents, const ShownPair& pair, std::size_t number) {
  const Coordinates& coordinates = contents.points.value().coordinates();
  const std::vector<Rows> groups = {contents.rows_of(pair.first), contents.rows_of(pair.second)};
  Rows rows = groups[0];
  rows.insert(rows.end(), groups[1].begin(), groups[1].end());
  std::optional<DrawnSeparator> drawn;
  if (pair.errors == nullptr) drawn = separator_between(contents, pair);
  View view = view_along(coordinates.select(contents.sample(rows, 500)),
                         drawn ? drawn->hyperplane : pair.hyperplane);
  if (!drawn) view.x_label = "signed distance to the hyperplane";
  const HullDrawing drawing(contents, view, groups, 800);
  Plot plot(view.window(drawing.spots), small_figure);
  std::string caption;
  if (drawn) {
    const Rational half = root_towards(Towards::below, drawn->squared_width, 6) / 2;
    const Axis& up = plot.window().y;
    plot.polygons({rectangle({-half, up.low}, {half, up.high})},
                  R"(class="band" fill="#888" fill-opacity=".2")");
    caption = band_caption(*drawn);
  } else {
    caption = fmt::format(
        "Seen along a hyperplane that gets at most {} wrong. None gets fewer than {} wrong.",
        counted(list_at(*pair.errors, "wrong").size(), "point"), pair.errors->value("lower", 0U));
  }
  drawing.draw(contents, plot, 0.12);
  plot.line(1, 0, 0, separator_style);
  if (std::ranges::any_of(drawing.hulls, [](const auto& hull) { return !hull.first; }))
    plot.name_line(joint_hull_style, "hull of several classes");
  const std::string title = capitalised(group_name(contents, pair.first) + " against " +
                                        group_name(contents, pair.second));
  return {fmt::format("separator-{}", number), title, caption, plot.svg(title)};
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
  const bool has_parts = !contents.claims("decomposition", 0).empty();
  const std::string title = has_parts ? fmt::format("The {} parts and their hulls", parts.size())
                                      : "The classes and their hulls";
  std::vector<std::string> sentences = {
      has_parts ? "No part's hull meets that of a part of another class." : "",
      flat ? draw_separators(contents, plot)
           : view.note + " Hulls that do not meet may seem to in this projection."};
  drawing.draw(contents, plot, flat ? 0.2 : parts.size() <= 8 ? 0.1 : 0.03);
  if (!has_parts) sentences.push_back(draw_rings(contents, view, drawing, plot));
  if (drawing.rows.size() < coordinates.size()) {
    sentences.push_back(fmt::format("The hulls are those of all {} points, of which {} are drawn.",
                                    coordinates.size(), drawing.rows.size()));
  }
  std::erase(sentences, "");
  return {"hulls", title, fmt::to_string(fmt::join(sentences, " ")), plot.svg(title)};
}

std::vector<Figure> separator_figures(const Contents& contents) {
  std::vector<Figure> figures;
  for (const ShownPair& pair : shown_pairs(contents)) {
    // The figure of the hulls has the separators of a plane.
    if (pair.errors != nullptr || contents.points.value().dimensions() > 2)
      figures.push_back(separator_figure(contents, pair, figures.size()));
  }
  return figures;
}

}  // namespace hullproof
