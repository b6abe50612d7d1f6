#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hullproof/distances/points/graph_distances.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/model/rewriting.hpp"
#include "hullproof/report/claims_on_regions.hpp"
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
  std::optional<Spot> counterexample = {};
  /// The name of the box that the window spans, if it does.
  std::string box = {};
  /// Whether nothing in the certificate has set the window.
  bool may_grow = false;
};

Vector less_multiple(Vector left, const Rational& factor, const Vector& right) {
  for (std::size_t j = 0; j < left.size(); ++j) left[j] -= factor * right[j];
  return left;
}

/// The plane of one or two inputs through a point. A spot on it has the values of those inputs.
Plane plane_of_inputs(const Vector& origin, const Rows& axes) {
  Plane plane{origin, Vector(origin.size()), Vector(origin.size())};
  plane.first[axes[0]] = 1;
  if (axes.size() > 1) plane.second[axes[1]] = 1;
  for (const std::uint32_t j : axes) plane.origin[j] = 0;
  return plane;
}

template <class Name>
void label_inputs(Window& window, const Rows& axes, const Name& name) {
  window.x.label = name(axes[0]);
  window.y.ticks = axes.size() > 1;
  if (window.y.ticks) window.y.label = name(axes[1]);
}

/// The plane of the first two inputs, through the first point.
Slice axis_slice(const Contents& contents) {
  const Coordinates& coordinates = contents.points.value().coordinates();
  const std::size_t n = coordinates.dimensions();
  const Rows axes = n > 1 ? Rows{0, 1} : Rows{0};
  Slice slice{
      plane_of_inputs(coordinates.point(0), axes),
      {},
      n > 2 ? "On the plane where all other inputs are those of " + contents.row_name(0) + "." : "",
      n > 2 ? Rows{0} : contents.sample(contents.all_rows, 3000)};
  for (const std::uint32_t row : slice.rows) {
    const Vector point = coordinates.point(row);
    slice.spots.push_back({point[0], dot(point, slice.plane.second)});
  }
  slice.window = window_around(slice.spots, true);
  label_inputs(slice.window, axes, [&](std::size_t j) { return contents.coordinate_name(j); });
  return slice;
}

/// The one or two inputs that move the first layer most within the box, in increasing order.
Rows weightiest_inputs(const Contents& contents, const Box& box) {
  Vector weights(contents.inputs());
  const Graph graph = contents.graph
                          ? *contents.graph
                          : graph_of(std::span(contents.network.value().layers).first(1));
  for (const Node& node : graph.nodes()) {
    for (const Operand& operand : node.operands()) {
      for (std::size_t i = 0; operand.node == 0 && i < node.width; ++i) {
        operand.map.for_row(i, [&](std::size_t j, std::size_t place) {
          weights[j] += abs(operand.map.weights()[place]);
        });
      }
    }
  }
  Rows axes;
  for (std::uint32_t j = 0; j < weights.size(); ++j) {
    weights[j] *= box.most[j] - box.least[j];
    if (box.least[j] < box.most[j]) axes.push_back(j);
  }
  std::ranges::stable_sort(axes, [&](auto i, auto j) { return weights[i] > weights[j]; });
  axes.resize(std::min<std::size_t>(axes.size(), 2));
  std::ranges::sort(axes);
  return axes;
}

/// For a network without points: a slice of the property's box, or else one around 0.
std::optional<Slice> slice_of_box(const Contents& contents) {
  std::vector<const nlohmann::json*> claims = contents.claims("counterexample");
  if (claims.empty()) claims = contents.claims("region");
  const std::size_t n = contents.inputs();
  const Box box = claims.empty() ? Box{Vector(n, -1), Vector(n, 1)} : box_at(contents, *claims[0]);
  const Rows axes = weightiest_inputs(contents, box);
  if (axes.empty()) return std::nullopt;
  const bool is_violated = !claims.empty() && claims[0]->contains("input");
  const Vector origin = is_violated ? row_at(*claims[0], "input", n) : middle_of(box);
  Slice slice{
      plane_of_inputs(origin, axes), {{box.least[axes[0]], box.most[axes[0]]}, {-1, 1}}, ""};
  if (!claims.empty())
    slice.box = claims.size() == 1 ? "the box" : region_name(contents, *claims[0]);
  if (axes.size() > 1) slice.window.y = {box.least[axes[1]], box.most[axes[1]]};
  label_inputs(slice.window, axes, [&](std::size_t j) {
    return claims.empty() ? contents.coordinate_name(j) : fmt::format("X_{}", j);
  });
  if (n > axes.size()) {
    slice.note = claims.empty() ? "These inputs have the largest weights, and all others are 0."
                 : is_violated  ? "The other inputs are those of the counterexample."
                                : "The other inputs are at the middle of the box.";
  }
  if (is_violated) slice.counterexample = {origin[axes[0]], dot(origin, slice.plane.second)};
  slice.may_grow = claims.empty();
  return slice;
}

/// With axes at right angles and of nearly unit length; nothing if the points are on one line.
std::optional<Slice> slice_through(const Contents& contents, const Rows& rows) {
  const Coordinates& coordinates = contents.points.value().coordinates();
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
  window.x.label = fmt::format("distance from row {} towards row {}", rows[0] + 1, rows[1] + 1);
  window.y.label = fmt::format("distance from that line towards row {}", rows[2] + 1);
  const std::string note = fmt::format("On the plane through {}, {} and {}, in {} dimensions.",
                                       contents.row_name(rows[0]), contents.row_name(rows[1]),
                                       contents.row_name(rows[2]), coordinates.dimensions());
  return Slice{{origin, first, second}, window, note, rows, spots};
}

std::optional<Slice> chosen_slice(const Contents& contents, const Rows& asked) {
  if (!asked.empty()) {
    if (asked.size() != 3 || std::ranges::max(asked) >= contents.all_rows.size()) {
      throw InputError(
          fmt::format("a slice needs three of the certificate's {} rows, counted from 0",
                      contents.all_rows.size()));
    }
    std::optional<Slice> slice = slice_through(contents, asked);
    if (!slice) throw InputError("the three points of the slice lie on one line");
    slice->note += fmt::format(" Their indices from 0 are {}.", fmt::join(asked, ", "));
    return slice;
  }
  if (!contents.points) return slice_of_box(contents);
  if (contents.points->dimensions() <= 2) return axis_slice(contents);
  // The first point of each class comes first, so that the slice meets as many classes as it can.
  Rows rows = contents.sample(contents.all_rows, 1);
  for (const std::uint32_t row : contents.sample(contents.all_rows, 50)) rows.push_back(row);
  for (std::size_t j = 1; j < std::min<std::size_t>(rows.size(), 8); ++j) {
    for (std::size_t k = j + 1; k < rows.size(); ++k) {
      if (auto slice = slice_through(contents, {rows[0], rows[j], rows[k]})) return slice;
    }
  }
  return axis_slice(contents);
}

void draw_regions(const Contents& contents, const LinearRegions& regions, Plot& plot) {
  const std::map<std::size_t, std::size_t> classes = classes_by_output(contents);
  const bool single = contents.outputs() == 1;
  for (std::size_t k = single ? 1 : 0; k < regions.answers.size(); ++k) {
    if (regions.answers[k].empty()) continue;
    const bool named = classes.contains(k);
    // An output that is not known to be a class takes a colour after theirs.
    const char* colour = plot.colour(named ? classes.at(k) : k + contents.names.size());
    const std::string style = fmt::format(R"(class="answer" fill="{}" fill-opacity=".2")", colour);
    plot.polygons(regions.answers[k], style);
    if (named && contents.points.value().dimensions() <= 2) continue;
    plot.name_area(fmt::format(R"({} stroke="{}" stroke-width="2")", style, colour),
                   single  ? "output above 0"
                   : named ? "answer " + contents.quoted(classes.at(k))
                           : fmt::format("output {} largest", k));
  }
  const char* boundary_style = R"(stroke="currentColor" stroke-width="1.4")";
  plot.polygons(
      regions.cells,
      R"(class="cells" fill="none" stroke="currentColor" stroke-opacity=".3" stroke-width=".5")");
  plot.segments(regions.boundary, std::string(R"(class="boundary" )") + boundary_style);
  if (!regions.boundary.empty()) plot.name_line(boundary_style, "decision boundary");
  plot.name_line(R"(stroke="#888" stroke-width=".7")", "edge of a linear region");
}

void scale_window(Window& window, const Rational& factor) {
  for (Axis* axis : {&window.x, &window.y}) {
    const Rational growth = axis->span() * (factor - 1) / 2;
    axis->low -= growth;
    axis->high += growth;
  }
}

/// Moves a part of the whole axis as near to the value as it can go without leaving the whole.
void centre_on(Axis& part, const Rational& value, const Axis& whole) {
  const Rational span = part.span();
  part.low = std::clamp<Rational>(value - span / 2, whole.low, whole.high - span);
  part.high = part.low + span;
}

Figure figure_of(const Contents& contents, const Slice& slice, const LinearRegions& regions,
                 int zoom) {
  Plot plot(slice.window, large_figure);
  draw_regions(contents, regions, plot);
  if (!slice.rows.empty()) contents.scatter(plot, slice.rows, slice.spots);
  const std::string title =
      regions.boundary.empty() ? "Linear regions" : "Linear regions and decision boundary";
  std::string caption = fmt::format("{}, in each of which no rectifier that matters switches.",
                                    counted(regions.cells.size(), "exact cell"));
  if (zoom > 1) {
    caption += fmt::format(
        " There are too many to draw in all of {}, so this is {}, magnified {} times.",
        slice.box.empty() ? "the view" : slice.box,
        slice.counterexample ? "the part around the counterexample" : "its middle", zoom);
  } else if (!slice.box.empty()) {
    caption += fmt::format(" The view spans {}.", slice.box);
  }
  if (!slice.note.empty()) caption += " " + slice.note;
  if (slice.counterexample) {
    plot.ring(*slice.counterexample);
    caption += " The ring marks the counterexample.";
  }
  return {"regions", title, caption, plot.svg(title)};
}

}  // namespace

std::optional<Figure> region_figure(const Contents& contents, const Rows& through,
                                    const Budget& budget) {
  constexpr std::size_t most_cells = 6000;
  std::optional<Slice> chosen = chosen_slice(contents, through);
  // The work for most_cells would not give a graph of this size a hundred of them.
  constexpr std::size_t most_products = 300'000;
  if (!chosen ||
      (contents.graph && contents.graph->products(contents.graph->last()) > most_products))
    return std::nullopt;
  Slice& slice = *chosen;
  const Graph graph =
      contents.graph ? *contents.graph : graph_of(without_unread_units(contents.network.value()));
  const auto in_view = [&](const Window& window, std::size_t cells) {
    return linear_regions(graph, slice.plane, window, cells, budget);
  };
  int zoom = 1;
  std::optional<LinearRegions> regions = in_view(slice.window, most_cells / 16);
  if (!regions) {
    // A view that fails takes all the work that is allowed. So the views grow from a small one,
    // where each costs a part of the next, for as long as that part promises success.
    const Window whole = slice.window;
    double growth = 1;
    for (int next = 256; next > 0 && (!regions || growth * regions->effort < 1.25); next /= 2) {
      Window window = whole;
      scale_window(window, Rational(1, next));
      if (slice.counterexample) {
        centre_on(window.x, slice.counterexample->x, whole.x);
        centre_on(window.y, slice.counterexample->y, whole.y);
      }
      std::optional<LinearRegions> wider = in_view(window, most_cells);
      if (!wider) break;
      if (regions) growth = std::min(4.0, wider->effort / regions->effort);
      regions = std::move(wider);
      slice.window = window;
      zoom = next;
    }
  }
  // Without points, a view with no boundary and few cells says little, so wider ones are tried.
  const auto says_little = [](const LinearRegions& own) {
    return own.boundary.empty() && own.cells.size() < 20;
  };
  Window best = slice.window;
  for (int turn = 0; slice.may_grow && zoom == 1 && regions && says_little(*regions) && turn < 6;
       ++turn) {
    scale_window(slice.window, 4);
    std::optional<LinearRegions> wider = in_view(slice.window, most_cells);
    if (!wider) break;
    if (wider->boundary.empty() && wider->cells.size() == regions->cells.size()) continue;
    regions = std::move(wider);
    best = slice.window;
  }
  slice.window = best;
  if (!regions || (slice.rows.empty() && regions->cells.size() == 1 && regions->boundary.empty()))
    return std::nullopt;
  return figure_of(contents, slice, *regions, zoom);
}

}  // namespace hullproof
