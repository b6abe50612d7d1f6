#include <fmt/format.h>

#include <algorithm>

#include "hullproof/distance/graph_distances.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/report/contents.hpp"
#include "hullproof/report/markup.hpp"
#include "hullproof/report/regions.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

/// A plane of inputs, the points that lie on it, and what to say about it.
struct Slice {
  Plane plane;
  Window window;
  std::string note;
  Rows rows = {};
  std::vector<Spot> spots = {};
};

Vector less_multiple(Vector left, const Rational& factor, const Vector& right) {
  for (std::size_t j = 0; j < left.size(); ++j) left[j] -= factor * right[j];
  return left;
}

Plane first_axes(Vector origin) {
  Plane plane{origin, Vector(origin.size()), Vector(origin.size())};
  plane.first[0] = 1;
  if (origin.size() > 1) plane.second[1] = 1;
  plane.origin = less_multiple(less_multiple(origin, origin[0], plane.first),
                               dot(origin, plane.second), plane.second);
  return plane;
}

/// The plane of the first two inputs, through the first point if there are points.
Slice axis_slice(const Contents& contents) {
  const std::size_t n = contents.inputs();
  Slice slice{first_axes(Vector(n)),
              {{-1, 1}, {-1, 1}},
              n > 2 ? "On the plane where all other inputs are 0." : ""};
  if (contents.points) {
    const Coordinates& coordinates = contents.points->coordinates();
    slice.plane = first_axes(coordinates.point(0));
    slice.rows = n > 2 ? Rows{0} : contents.sample(contents.all_rows, 3000);
    for (const std::uint32_t row : slice.rows) {
      const Vector point = coordinates.point(row);
      slice.spots.push_back({point[0], dot(point, slice.plane.second)});
    }
    slice.window = window_around(slice.spots, true);
    if (n > 2) slice.note = "On the plane where all other inputs are those of row 0.";
  }
  slice.window.x.label = n > 1 ? "x₁" : "x";
  slice.window.y.label = n > 1 ? "x₂" : "";
  if (const std::vector<std::string>& names = contents.coordinate_names; !names.empty()) {
    slice.window.x.label = names[0];
    if (n > 1) slice.window.y.label = names[1];
  }
  slice.window.y.ticks = n > 1;
  return slice;
}

/// With axes at right angles and of nearly unit length; nothing if the points are on one line.
std::optional<Slice> slice_through(const Coordinates& coordinates, const Rows& rows) {
  const Vector origin = coordinates.point(rows[0]);
  Vector first = less_multiple(coordinates.point(rows[1]), 1, origin);
  Vector second = less_multiple(coordinates.point(rows[2]), 1, origin);
  if (dot(first, first) == 0) return std::nullopt;
  const Rational share = dot(first, second) / dot(first, first);
  second = less_multiple(second, share, first);
  if (dot(second, second) == 0) return std::nullopt;
  const Rational width = root_towards(Towards::above, dot(first, first), 4);
  const Rational height = root_towards(Towards::above, dot(second, second), 4);
  for (Rational& entry : first) entry /= width;
  for (Rational& entry : second) entry /= height;

  const std::vector<Spot> spots = {{0, 0}, {width, 0}, {share * width, height}};
  Window window = window_around(spots, true);
  for (Axis* axis : {&window.x, &window.y})
    *axis = {axis->low - axis->span() / 4, axis->high + axis->span() / 4};
  window.x.label = fmt::format("distance from row {} towards row {}", rows[0], rows[1]);
  window.y.label = fmt::format("distance from that line towards row {}", rows[2]);
  const std::string note = fmt::format("On the plane through rows {}, {} and {}, in {} dimensions.",
                                       rows[0], rows[1], rows[2], coordinates.dimensions());
  return Slice{{origin, first, second}, window, note, rows, spots};
}

Slice chosen_slice(const Contents& contents, const Rows& asked) {
  if (!asked.empty()) {
    if (asked.size() != 3 || std::ranges::max(asked) >= contents.all_rows.size()) {
      throw InputError(
          fmt::format("a slice needs three of the certificate's {} rows, counted from 0",
                      contents.all_rows.size()));
    }
    std::optional<Slice> slice = slice_through(contents.points.value().coordinates(), asked);
    if (!slice) throw InputError("the three points of the slice lie on one line");
    return *slice;
  }
  if (!contents.points || contents.points->dimensions() <= 2) return axis_slice(contents);
  // The first point of each class comes first, so that the slice meets as many classes as it can.
  Rows rows = contents.sample(contents.all_rows, 1);
  for (const std::uint32_t row : contents.sample(contents.all_rows, 50)) rows.push_back(row);
  for (std::size_t j = 1; j < std::min<std::size_t>(rows.size(), 8); ++j) {
    for (std::size_t k = j + 1; k < rows.size(); ++k) {
      if (auto slice = slice_through(contents.points->coordinates(), {rows[0], rows[j], rows[k]}))
        return *slice;
    }
  }
  return axis_slice(contents);
}

void draw_regions(const Contents& contents, const Regions& regions, Plot& plot) {
  const bool named = !contents.claims("classification").empty();
  const bool single = contents.outputs() == 1;
  for (std::size_t k = single ? 1 : 0; k < regions.answers.size(); ++k) {
    if (regions.answers[k].empty()) continue;
    // Unless the outputs are proved to be the classes, they take the colours after those.
    const char* colour = class_colour(named ? k : k + contents.names.size());
    plot.polygons(regions.answers[k],
                  fmt::format(R"(class="answer" fill="{}" fill-opacity=".2")", colour));
    if (named && contents.points.value().dimensions() <= 2) continue;
    plot.name_line(
        fmt::format(R"(stroke="{}" stroke-opacity=".25" stroke-width="11" stroke-linecap="butt")",
                    colour),
        single  ? "output above 0"
        : named ? "answer " + shortened(contents.names[k], 28)
                : fmt::format("output {} largest", k));
  }
  const char* cell_style = R"(fill="none" stroke="#555" stroke-opacity=".35" stroke-width=".5")";
  const char* boundary_style = R"(stroke="#111" stroke-width="1.4")";
  plot.polygons(regions.cells, std::string(R"(class="cells" )") + cell_style);
  plot.segments(regions.boundary, std::string(R"(class="boundary" )") + boundary_style);
  plot.name_line(boundary_style, "decision boundary");
  plot.name_line(cell_style, "linear region");
}

}  // namespace

std::optional<Figure> region_figure(const Contents& contents, const Rows& through,
                                    const Budget& budget) {
  constexpr std::size_t most_cells = 6000;
  Slice slice = chosen_slice(contents, through);
  // The work for most_cells would not give a graph of this size a hundred of them.
  constexpr std::size_t most_products = 300'000;
  if (contents.graph && products_up_to(*contents.graph, contents.graph->last()) > most_products)
    return std::nullopt;
  const auto regions_of = [&](const auto& network) {
    return linear_regions(network, slice.plane, slice.window, most_cells, budget);
  };
  for (int zoom = 1; zoom <= 256; zoom *= 2) {
    if (const auto regions =
            contents.graph ? regions_of(*contents.graph) : regions_of(contents.network.value())) {
      Plot plot(slice.window, large_figure);
      draw_regions(contents, *regions, plot);
      contents.scatter(plot, slice.rows, slice.spots);
      const std::string title = "Linear regions and decision boundary";
      const std::size_t cells = regions->cells.size();
      std::string caption =
          fmt::format("{} exact cell{}, on each of which the network is affine. {}", cells,
                      cells == 1 ? "" : "s", slice.note);
      if (zoom > 1)
        caption += fmt::format(
            " The whole view has too many cells to draw; this is its middle, magnified {} times.",
            zoom);
      return Figure{"regions", title, caption, plot.svg(title)};
    }
    for (Axis* axis : {&slice.window.x, &slice.window.y}) {
      const Rational quarter = axis->span() / 4;
      axis->low += quarter;
      axis->high -= quarter;
    }
  }
  return std::nullopt;
}

}  // namespace hullproof
