#include <fmt/format.h>

#include <algorithm>

#include "hullproof/certificate/decoding.hpp"
#include "hullproof/report/claims_on_regions.hpp"
#include "hullproof/report/html_table.hpp"
#include "hullproof/report/image.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

constexpr std::size_t most_counterexamples = 6;

struct ShownInput {
  std::string title;
  std::string caption;
  std::string original_name;
  Vector original;
  Vector input;
  /// What each coordinate was allowed to be.
  Box allowed;
  std::optional<ValueRange> range = {};
  /// A property counts its inputs from 0, and a file of points its columns from 1.
  std::size_t first_index = 0;
  std::string input_name = "counterexample";
};

ShownInput of_a_box(const Contents& contents, const nlohmann::json& claim) {
  const Box box = box_at(contents, claim);
  return {"An input that violates the property",
          fmt::format("{}, it gives a forbidden output. The middle of the box stands beside it.",
                      arithmetic_of(claim)),
          "middle of the box",
          middle_of(box),
          row_at(claim, "input", contents.inputs()),
          box};
}

/// What the network prefers to a class at an input, and a sentence that says so.
std::pair<std::string, std::string> rival_at(const Contents& contents, const nlohmann::json& claim,
                                             std::size_t label, const Vector& input) {
  const Rows outputs = list_at(claim, "outputs");
  const Vector values = contents.outputs_at(input);
  const std::size_t own = outputs[label];
  std::size_t best = own == 0 ? 1 : 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (k != own && values[k] > values[best]) best = k;
  }
  // The report does not redo a float run, whose largest output may be another.
  if (claim.contains("precision") && values[best] <= values[own])
    return {"", arithmetic_of(claim) +
                    ", another output is at least as large there as that of the class."};
  const std::size_t rival = std::ranges::find(outputs, best) - outputs.begin();
  const std::string name =
      rival < outputs.size() ? contents.quoted(rival) : fmt::format("output {}", best);
  return {name, fmt::format("In real arithmetic, {} {}.",
                            values[best] > values[own] ? "the network's answer there is"
                                                       : "its class is tied there with",
                            name)};
}

ShownInput near_points(const Contents& contents, const nlohmann::json& claim,
                       const nlohmann::json& entry) {
  const Rows rows = list_at(entry.at("near"), "rows");
  const Vector weights = row_at(entry.at("near"), "weights", rows.size());
  const Rational radius = number_at(entry, "radius");
  Vector original(contents.inputs());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (weights[k] == 0) continue;
    const Vector point = contents.points.value().coordinates().point(rows[k]);
    for (std::size_t j = 0; j < point.size(); ++j) original[j] += weights[k] * point[j];
  }
  const Surroundings how = decode_surroundings(claim, contents.inputs());
  Box allowed = region_around(Coordinates(std::vector<Vector>{original}), radius, how).box;
  std::optional<ValueRange> range;
  if (how.range) range = {std::ranges::min(how.range->least), std::ranges::max(how.range->most)};
  const std::string name = rows.size() == 1 ? contents.row_name(rows[0]) : "a point of the hull";
  const std::string place =
      radius == 0 ? "The point itself is misclassified."
                  : fmt::format("The counterexample lies within {} of it in {}{}.",
                                contents.radius_phrase(Towards::above, radius), norm_phrase(claim),
                                how.scales.empty() ? "" : ", with a unit for each coordinate");
  const std::size_t label = contents.labels[rows[0]];
  Vector input = row_at(entry, "input", contents.inputs());
  const auto [rival, finding] = rival_at(contents, claim, label, input);
  return {fmt::format("Class {}: {}", contents.quoted(label), name),
          place + ' ' + finding,
          name + ": " + contents.quoted(label),
          std::move(original),
          std::move(input),
          std::move(allowed),
          range,
          1,
          radius == 0 ? "misclassified" + (rival.empty() ? "" : " as " + rival)
                      : "counterexample" + (rival.empty() ? "" : ": " + rival)};
}

std::size_t count_of_counterexamples(const Contents& contents) {
  std::size_t count = contents.claims("counterexample").size();
  for (const nlohmann::json* claim : contents.claims("broken")) count += claim->at("inputs").size();
  return count;
}

/// Inputs that have moved come first.
std::vector<ShownInput> inputs_to_show(const Contents& contents) {
  std::vector<ShownInput> shown;
  const auto has_room = [&] { return shown.size() < most_counterexamples; };
  if (encloses_extremes(contents)) return shown;
  for (const nlohmann::json* claim : contents.claims("counterexample")) {
    if (has_room()) shown.push_back(of_a_box(contents, *claim));
  }
  for (const bool moved : {true, false}) {
    for (const nlohmann::json* claim : contents.claims("broken")) {
      for (const nlohmann::json& entry : claim->at("inputs")) {
        if (has_room() && (number_at(entry, "radius") > 0) == moved)
          shown.push_back(near_points(contents, *claim, entry));
      }
    }
  }
  return shown;
}

/// Each coordinate against its index. Where they have room, each is scaled to it.
std::string coordinates_svg(const ShownInput& one) {
  const Vector& least = one.allowed.least;
  const Vector& most = one.allowed.most;
  const bool has_room = least != most;
  std::array<std::vector<Spot>, 2> spots;
  std::vector<Polyline> moves;
  for (std::size_t j = 0; j < least.size(); ++j) {
    const auto height = [&](const Rational& value) -> Rational {
      if (!has_room) return value;
      return least[j] < most[j] ? (value - least[j]) / (most[j] - least[j]) : Rational(1, 2);
    };
    spots[0].push_back({j, height(one.original[j])});
    spots[1].push_back({j, height(one.input[j])});
    moves.push_back({spots[0].back(), spots[1].back()});
  }
  Window window = window_around(spots[1], false);
  window.x = {Rational(-1, 2), least.size() - Rational(1, 2),
              one.first_index == 0 ? "input X_i" : "coordinate"};
  for (std::size_t j = 0; j < least.size(); j += 1 + least.size() / 7)
    window.x.names.emplace_back(j, std::to_string(j + one.first_index));
  window.y.label = "value";
  if (has_room) {
    window.y = {Rational(-1, 16), Rational(17, 16), "value, within its allowed range"};
    window.y.names = {{0, "least"}, {1, "most"}};
  }
  Plot plot(window, large_figure);
  plot.segments(moves, R"(stroke="#999")");
  for (std::size_t k = 0; k < 2; ++k) {
    plot.markers(spots.at(k), k, least.size() <= 30 ? 4 : 2);
    plot.name_class(k, k == 0 ? one.original_name : one.input_name);
  }
  return plot.svg(one.title);
}

}  // namespace

PageSection counterexample_section(const Contents& contents, const std::string& image) {
  const std::vector<ShownInput> shown = inputs_to_show(contents);
  if (shown.empty()) {
    if (image.empty() || image == "none") return {};
    throw InputError(option("image") + " is for counterexamples, and the certificate holds none");
  }
  const std::optional<ImageShape> shape =
      image == "none" ? std::nullopt
      : image.empty() ? likely_image(contents.graph ? &*contents.graph : nullptr, shown[0].original)
                      : image_named(image, contents.inputs());
  std::vector<Figure> figures;
  for (const ShownInput& one : shown) {
    Figure& figure = figures.emplace_back(
        Figure{fmt::format("counterexample-{}", figures.size()), one.title, one.caption, {}});
    if (!shape) {
      figure.svg = coordinates_svg(one);
      continue;
    }
    ValueRange range = range_of(Coordinates(std::vector{one.original, one.input}));
    if (one.range)
      range = {std::min(range.least, one.range->least), std::max(range.most, one.range->most)};
    figure.svg = image_pair_svg(*shape, {one.original, one.input},
                                {one.original_name, one.input_name}, range, one.title);
    if (image.empty())
      figure.caption +=
          fmt::format(" The inputs are taken for {} by {} pixels.", shape->height, shape->width);
  }
  const std::size_t all = count_of_counterexamples(contents);
  const std::string note = fmt::format(
      "The page shows {} of the certificate's {} counterexamples.{}", shown.size(), all,
      contents.has("broken") ? " Those of broken points come before the misclassified points."
                             : "");
  return {"Counterexamples", all > shown.size() ? html_note(note) : "", std::move(figures)};
}

}  // namespace hullproof
