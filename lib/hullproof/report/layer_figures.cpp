#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/distance/distances.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/report/contents.hpp"
#include "hullproof/report/markup.hpp"
#include "hullproof/report/views.hpp"

namespace hullproof {
namespace {

/// As many rows as take a second or so through that many layers.
Rows rows_through(const Contents& contents, std::size_t depth, std::size_t most) {
  const Network& network = contents.network.value();
  std::size_t cost = weights_up_to(network, depth);
  for (std::size_t k = 0; k < depth; ++k) cost += 100 * network.layers[k].outputs();
  return contents.sample(contents.all_rows, std::clamp<std::size_t>(100'000'000 / cost, 150, most));
}

struct ProvedRatios {
  std::size_t depth = 0;
  std::optional<Rational> lower;
  Rational upper;
  const char* scope = "all real inputs";
};

/// The bounds on squared ratios from the input on; those for all inputs are preferred.
std::optional<ProvedRatios> proved_ratios(const Contents& contents) {
  const auto number = [](const nlohmann::json& fields, const char* key) {
    return decode_number(text_at(fields, key));
  };
  std::optional<ProvedRatios> deepest;
  for (const nlohmann::json* claim : contents.claims("distance")) {
    if (claim->at("from") != 0 || (deepest && claim->at("to") < deepest->depth)) continue;
    deepest = {claim->at("to"), number(*claim, "lower"), number(*claim, "upper")};
  }
  const std::size_t layers = contents.network.value().layers.size();
  for (const nlohmann::json* claim : contents.claims("lipschitz")) {
    const Rational upper = number(*claim, "bound") * number(*claim, "bound");
    if (!deepest || deepest->depth < layers) deepest = {layers, std::nullopt, upper};
    deepest->upper = std::min(deepest->upper, upper);
  }
  for (const nlohmann::json* claim : contents.claims("distortion")) {
    if (deepest) break;
    deepest = {claim->at("depth"), number(claim->at("smallest"), "ratio"),
               number(claim->at("largest"), "ratio"),
               "the pairs of the points named in the statement"};
  }
  return deepest;
}

Rational distance_between(const Offsets& offsets, std::size_t i, std::size_t j) {
  double sum = 0;
  for (std::size_t k = 0; k < offsets.units.size(); ++k)
    sum += std::pow(offsets.rows[i][k] - offsets.rows[j][k], 2);
  return std::sqrt(sum) * offsets.units[0];
}

}  // namespace

std::vector<Figure> layer_figures(const Contents& contents) {
  const Network& network = contents.network.value();
  const std::size_t depth = std::min<std::size_t>(network.layers.size(), 9);
  const Rows rows = rows_through(contents, depth, 1000);
  const Rows positions = positions_in(rows);
  const bool classifies = !contents.claims("classification").empty();
  Coordinates images = contents.points.value().coordinates().select(rows);
  std::vector<Figure> figures;
  for (std::size_t k = 0; k < depth; ++k) {
    images = evaluate(network.layers[k], images);
    if (classifies && k > 0 && k + 1 == network.layers.size()) break;
    const auto add = [&](const View& view, const std::string& name, std::string caption,
                         bool along) {
      const std::vector<Spot> spots = spots_of(view.sheet(images, positions), positions);
      Plot plot(view.window(spots), small_figure);
      contents.scatter(plot, rows, spots);
      if (along) plot.line(1, 0, 0, separator_style);
      if (rows.size() < contents.all_rows.size())
        caption += fmt::format(" A sample of {} points.", rows.size());
      const std::string title = fmt::format("After layer {}", k);
      figures.push_back({name, title, caption, plot.svg(title)});
    };
    const View view = overview(images, 'z');
    add(view, fmt::format("layer-{}", k), view.note, false);
    if (!classifies || k + 2 != network.layers.size()) continue;
    for (std::size_t label = 0; label < (contents.names.size() == 2 ? 1 : 3); ++label) {
      add(view_along(images, network.layers.back().units[label]), fmt::format("read-out-{}", label),
          fmt::format("Seen along the read-out's hyperplane, which parts {} from the rest.",
                      shortened(contents.names[label], 40)),
          true);
    }
  }
  return figures;
}

std::optional<Figure> distance_figure(const Contents& contents) {
  const std::optional<ProvedRatios> bounds = proved_ratios(contents);
  if (!bounds || contents.all_rows.size() < 2) return std::nullopt;
  const Coordinates inputs =
      contents.points.value().coordinates().select(rows_through(contents, bounds->depth, 300));
  const Offsets before = offsets_of(inputs, false);
  const Offsets after =
      offsets_of(evaluate(contents.network.value(), inputs, bounds->depth), false);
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
  window.y.label = fmt::format("distance after layer {}", bounds->depth - 1);
  Plot plot(window, large_figure);
  plot.markers({spots.begin() + 1, spots.end()}, 0, pairs.size() < 50 ? 4 : 1.5);
  const auto draw_bound = [&](const char* name, const Rational& square, Towards side,
                              const char* style) {
    const Rational slope = root_towards(side, square, 4);
    plot.line(slope, -1, 0, style);
    plot.name_line(style, fmt::format("{} bound: slope {}", name, bound_text(side, slope)));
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
