#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "hullproof/distances/points/graph_distances.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/stretch_bounds.hpp"
#include "hullproof/report/views.hpp"

namespace hullproof {
namespace {

/// As many rows as take a second or so to that depth.
Rows rows_through(const Contents& contents, const Rows& rows, std::size_t depth, std::size_t most) {
  // A unit costs as much as a hundred weights.
  std::size_t cost = contents.graph ? contents.graph->products(depth)
                                    : weights_up_to(contents.network.value(), depth);
  for (std::size_t k = 0; k < depth; ++k) {
    cost += 100 * (contents.graph ? (*contents.graph)[k + 1].width
                                  : contents.network.value().layers[k].outputs());
  }
  // A figure needs some points at any cost; a convolution makes each of them dear.
  const std::size_t least = contents.graph ? 30 : 150;
  return contents.sample(rows, std::clamp<std::size_t>(100'000'000 / cost, least, most));
}

/// The page has room for this many figures of layers.
constexpr std::size_t most_layer_figures = 9;

Figure image_figure(const Contents& contents, const Rows& rows, const Coordinates& images,
                    const View& view, Figure words, bool along = false) {
  const std::vector<Spot> spots = view.spots(images, run_of_rows(rows.size()));
  Plot plot(view.window(spots), small_figure);
  contents.scatter(plot, rows, spots);
  if (along) plot.line(1, 0, 0, separator_style);
  const auto say = [&](const std::string& sentence) {
    words.caption += (words.caption.empty() ? "" : " ") + sentence;
  };
  if (rows.size() < contents.all_rows.size())
    say(fmt::format("A sample of {} points.", rows.size()));
  if (const std::size_t marks = count_distinct(spots); 2 * marks <= rows.size())
    say(fmt::format("The {} points fall on {}.", rows.size(), counted(marks, "spot")));
  words.svg = plot.svg(words.title);
  return words;
}

/// The nodes that the claims about points name, or else the rectifiers; and the output.
std::vector<std::size_t> nodes_to_draw(const Contents& contents, const Graph& graph) {
  std::set<std::size_t> named;
  for (const nlohmann::json* claim : contents.claims("distortion"))
    named.insert(claim->value("depth", 0U));
  for (const nlohmann::json* claim : contents.claims("separation")) {
    if (graph.is_enclosed(claim->value("depth", 0U))) named.insert(claim->value("depth", 0U));
  }
  if (named.empty()) {
    // The rectifier of a leaky unit is read together with the values that it corrects.
    for (std::size_t v = 1; v < graph.size(); ++v) {
      const Node& node = graph[v];
      if (node.as<Nonlinear>() != nullptr) named.insert(v);
      const auto moves = [](const Operand& operand) { return operand.map.longest_row() <= 1; };
      if (node.operands().size() > 1 && std::ranges::all_of(node.operands(), moves) &&
          node.operands().back().node == v - 1 && named.erase(v - 1) > 0) {
        named.insert(v);
      }
    }
  }
  named.erase(graph.last());
  std::vector<std::size_t> nodes(named.begin(), named.end());
  nodes.resize(std::min(nodes.size(), most_layer_figures - 1));
  nodes.push_back(graph.last());
  return nodes;
}

std::vector<Figure> node_figures(const Contents& contents, const Graph& graph,
                                 const Budget& budget) {
  std::vector<Figure> figures;
  for (const std::size_t v : nodes_to_draw(contents, graph)) {
    const Rows rows = rows_through(contents, contents.all_rows, v, 1000);
    const Coordinates images =
        evaluate(graph, contents.points.value().coordinates().select(rows), v, budget);
    const View view = overview(images, 'z');
    figures.push_back(
        image_figure(contents, rows, images, view,
                     {fmt::format("node-{}", v), capitalised(contents.place(v)), view.note, {}}));
  }
  return figures;
}

struct ProvedRatios {
  std::size_t depth = 0;
  std::optional<Rational> lower;
  Rational upper;
  /// The points whose pairs keep to the bounds, and words for all inputs that do.
  Rows rows;
  const char* scope = "any two inputs";
};

/// The bounds on squared ratios from the input on; those for all inputs are preferred.
std::optional<ProvedRatios> proved_ratios(const Contents& contents) {
  const auto [depth, upper] = *squared_stretches(contents).rbegin();
  if (depth > 0) {
    ProvedRatios ratios{depth, std::nullopt, upper, contents.all_rows};
    for (const nlohmann::json* claim : contents.claims("distance")) {
      if (claim->at("from") == 0 && claim->at("to") == depth)
        ratios.lower = number_at(*claim, "lower");
    }
    return ratios;
  }
  const nlohmann::json* claim = deepest_distortion(contents);
  if (claim == nullptr) return std::nullopt;
  return ProvedRatios{claim->at("depth"), number_at(claim->at("smallest"), "ratio"),
                      number_at(claim->at("largest"), "ratio"),
                      contents.rows_of(claim->at("points")),
                      "these points, and not for other inputs"};
}

Rational distance_between(const Offsets& offsets, std::size_t i, std::size_t j) {
  double sum = 0;
  for (std::size_t k = 0; k < offsets.units.size(); ++k)
    sum += std::pow(offsets.rows[i][k] - offsets.rows[j][k], 2);
  return std::sqrt(sum) * offsets.units[0];
}

}  // namespace

std::vector<Figure> layer_figures(const Contents& contents, const Budget& budget) {
  if (contents.graph) return node_figures(contents, *contents.graph, budget);
  const Network& network = contents.network.value();
  const std::size_t depth = std::min(network.layers.size(), most_layer_figures);
  const Rows rows = rows_through(contents, contents.all_rows, depth, 1000);
  const bool classifies = contents.has("classification");
  Coordinates images = contents.points.value().coordinates().select(rows);
  std::vector<Figure> figures;
  for (std::size_t k = 0; k < depth; ++k) {
    images = evaluate(network.layers[k], images);
    if (classifies && k > 0 && k + 1 == network.layers.size()) break;
    const auto add = [&](const View& view, const std::string& name, const std::string& caption,
                         bool along) {
      figures.push_back(image_figure(contents, rows, images, view,
                                     {name, capitalised(contents.place(k + 1)), caption, {}},
                                     along));
    };
    const View view = overview(images, 'z');
    add(view, fmt::format("layer-{}", k), view.note, false);
    if (!classifies || k + 2 != network.layers.size()) continue;
    for (std::size_t label = 0; label < (contents.names.size() == 2 ? 1 : 3); ++label) {
      add(view_along(images, network.layers.back().units[label]), fmt::format("read-out-{}", label),
          fmt::format("Seen along the read-out's hyperplane, which separates {} from the rest.",
                      contents.quoted(label)),
          true);
    }
  }
  return figures;
}

std::optional<Figure> distance_figure(const Contents& contents) {
  const std::optional<ProvedRatios> bounds = proved_ratios(contents);
  if (!bounds || contents.all_rows.size() < 2) return std::nullopt;
  const Coordinates inputs = contents.points.value().coordinates().select(
      rows_through(contents, bounds->rows, bounds->depth, 300));
  const Offsets before = offsets_of(inputs, false);
  const Offsets after =
      offsets_of(contents.graph ? evaluate(*contents.graph, inputs, bounds->depth)
                                : evaluate(contents.network.value(), inputs, bounds->depth),
                 false);
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t j = 1; j < inputs.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) pairs.emplace_back(i, j);
  }
  std::ranges::shuffle(pairs, std::minstd_rand());
  pairs.resize(std::min<std::size_t>(pairs.size(), 2000));
  std::vector<Spot> spots = {{0, 0}};
  for (const auto& [i, j] : pairs)
    spots.push_back({distance_between(before, i, j), distance_between(after, i, j)});

  Window window = window_around(spots, true);
  for (Axis* axis : {&window.x, &window.y}) *axis = {0, axis->span()};
  window.x.label = "distance between two points";
  window.y.label = "distance " + contents.place(bounds->depth);
  Plot plot(window, large_figure);
  plot.markers({spots.begin() + 1, spots.end()}, 0, pairs.size() < 50 ? 4 : 1.2);
  const auto draw_bound = [&](const char* name, const Rational& square, Towards side,
                              const char* style) {
    const Rational slope = root_towards(side, square, 8);
    plot.line(slope, -1, 0, style);
    plot.name_line(style, fmt::format("{} bound: slope {}", name, decimal_root(side, square)));
  };
  draw_bound("upper", bounds->upper, Towards::above, R"(stroke="#d55e00" stroke-width="1.3")");
  if (bounds->lower && *bounds->lower > 0)
    draw_bound("lower", *bounds->lower, Towards::below, separator_style);
  const std::string title = "Input against output distance";
  return Figure{"distances", title,
                fmt::format("Each dot is one of {} pairs of points. The bounds are proved for {}.",
                            pairs.size(), bounds->scope),
                plot.svg(title)};
}

}  // namespace hullproof
