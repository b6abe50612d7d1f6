// What the network does to distances.
#include <fmt/format.h>

#include <algorithm>

#include "hullproof/report/charts.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/stretch_bounds.hpp"
#include "hullproof/report/topics.hpp"

namespace hullproof {
namespace {

/// Of a `ratio` claim, which may give only a lower bound.
Rational least_ratio(const nlohmann::json& claim) {
  return std::max<Rational>(number_at(claim, claim.contains("least") ? "least" : "ratio"), 0);
}

/// The claim on the two inputs that the whole network stretches most, or null.
const nlohmann::json* steepest_pair(const Contents& contents) {
  const nlohmann::json* steepest = nullptr;
  for (const nlohmann::json* claim : contents.claims("ratio")) {
    if (claim->at("from") != 0 || claim->at("to") != contents.deepest()) continue;
    if (steepest == nullptr || least_ratio(*claim) > least_ratio(*steepest)) steepest = claim;
  }
  return steepest;
}

bool bounds_the_output(const Contents& contents) {
  return contents.has_function() && squared_stretches(contents).contains(contents.deepest());
}

std::string span_name(const Contents& contents, const nlohmann::json& claim) {
  const std::size_t from = claim.at("from");
  const std::size_t to = claim.at("to");
  if (from == 0 && to == contents.deepest()) return "the network";
  if (contents.graph) return fmt::format("the network up to node {}", to);
  return to == from + 1 ? fmt::format("layer {}", to)
                        : fmt::format("the network from layer {} to layer {}", from + 1, to);
}

Figure stretch_figure(const Contents& contents, const nlohmann::json* steepest) {
  std::vector<std::string> names;
  Polyline line;
  for (const auto& [depth, square] : squared_stretches(contents)) {
    if (square > 0) line.push_back({names.size(), decades(square) / 2});
    names.push_back(depth == 0 ? "input" : std::to_string(depth));
  }
  const Rational reached = steepest != nullptr ? least_ratio(*steepest) : 0;
  Polyline all = line;
  if (reached > 0) all.push_back({names.size() - 1, decades(reached) / 2});
  const auto [low, high] = std::ranges::minmax(all, {}, &Spot::y);
  Plot plot({axis_of_places(names, contents.graph ? "at node" : "after layer"),
             logarithmic_axis(low.y.get_d(), high.y.get_d(), "stretch")},
            large_figure);
  plot.segments({line}, fmt::format(R"(fill="none" stroke="{}")", class_colour(0)));
  plot.markers(line, 0, 4);
  plot.name_class(0, "no two inputs exceed this");
  if (reached > 0) {
    plot.markers({all.back()}, 1, 4);
    plot.name_class(1, "two inputs reach this");
  }
  const std::string title = "Bounds on the stretch, from the input on";
  return {"stretch-by-layer", title,
          reached > 0 ? "The Lipschitz constant lies between the two marks on the right."
                      : "The mark on the right bounds the Lipschitz constant.",
          plot.svg(title)};
}

Passage ratio_passage(const Contents& contents, const nlohmann::json& claim) {
  const std::size_t from = claim.at("from");
  const std::size_t width =
      from == 0 ? contents.inputs() : contents.network.value().layers[from].inputs;
  const Rational ratio = least_ratio(claim);
  const Vector first = row_at(claim, "first", width);
  const Vector second = row_at(claim, "second", width);
  const Rational apart = squared_distance(first, second);
  const std::string span = capitalised(span_name(contents, claim));
  if (claim.contains("least")) {
    return {fmt::format("{} stretches the distance between two inputs by a factor of at least {}.",
                        span, decimal_root(Towards::below, ratio)),
            {fmt::format("They are {} apart.", root_phrase(apart, apart))}};
  }
  if (ratio == 0) {
    return {span + " is not injective.",
            {fmt::format("It gives one result for two inputs that are {} apart.",
                         root_phrase(apart, apart))}};
  }
  return {fmt::format("{} stretches the distance between two inputs by a factor of {}.", span,
                      root_phrase(ratio, ratio)),
          {fmt::format("They are {} apart, and their results {}.", root_phrase(apart, apart),
                       root_phrase(apart * ratio, apart * ratio))}};
}

}  // namespace

void tell_lipschitz(const Contents& contents, PagePlan& plan) {
  if (!bounds_the_output(contents)) return;
  const nlohmann::json* steepest = steepest_pair(contents);
  const Rational upper = squared_stretches(contents).at(contents.deepest());
  const std::string most = decimal_root(Towards::above, upper);
  Passage passage{
      "The network's Lipschitz constant is " +
          (steepest != nullptr ? root_phrase(least_ratio(*steepest), upper) : "at most " + most) +
          ".",
      {fmt::format(
          "In real arithmetic, no two outputs are more than {} times as far apart as their "
          "inputs.",
          most)}};
  if (steepest != nullptr) {
    passage.details.push_back(fmt::format(
        "For two inputs in the certificate ({}), the factor is at least {}.",
        contents.statement_of(*steepest), decimal_root(Towards::below, least_ratio(*steepest))));
  }
  plan.answer.push_back(passage);
  plan.sections.push_back({"Stretch", "", {stretch_figure(contents, steepest)}});
}

void tell_input_distances(const Contents& contents, PagePlan& plan) {
  const bool is_audit = bounds_the_output(contents);
  // The table of the network has the others.
  const nlohmann::json* longest = nullptr;
  const auto length = [](const nlohmann::json* claim) {
    return claim->value("to", 0U) - claim->value("from", 0U);
  };
  for (const nlohmann::json* claim : contents.claims("distance")) {
    if (is_audit && number_at(*claim, "lower") <= 0) continue;
    if (longest == nullptr || length(claim) > length(longest)) longest = claim;
  }
  if (longest != nullptr) {
    const Rational lower = number_at(*longest, "lower");
    plan.answer.push_back({fmt::format("{} stretches every distance by a factor of {}.",
                                       capitalised(span_name(contents, *longest)),
                                       root_phrase(lower, number_at(*longest, "upper"))),
                           {lower > 0 ? "That holds for any two inputs, so it is injective."
                                      : "That holds for any two inputs."}});
  } else if (const auto claims = contents.claims("stretch"); !is_audit && !claims.empty()) {
    plan.answer.push_back(
        {fmt::format("Up to node {}, the network stretches no distance by more than {}.",
                     claims.back()->value("node", 0U),
                     decimal_bound(Towards::above, number_at(*claims.back(), "bound")))});
  }
  for (const bool collision : {false, true}) {
    for (const nlohmann::json* claim : contents.claims("ratio")) {
      if ((claim->contains("ratio") && least_ratio(*claim) == 0) != collision ||
          (is_audit && !collision))
        continue;
      plan.answer.push_back(ratio_passage(contents, *claim));
      break;
    }
  }
}

void tell_distortion(const Contents& contents, PagePlan& plan) {
  const nlohmann::json* claim = deepest_distortion(contents);
  if (claim == nullptr) return;
  const nlohmann::json& smallest = claim->at("smallest");
  const nlohmann::json& largest = claim->at("largest");
  const auto rows = [&](const nlohmann::json& extreme) {
    const Rows pair = list_at(extreme, "rows");
    return contents.row_name(pair[0]) + " and " + contents.row_name(pair[1]);
  };
  plan.answer.push_back({fmt::format(
      "{}, the distances among {} are {} times what they were.",
      capitalised(contents.place(claim->at("depth"))),
      share_phrase(contents.rows_of(claim->at("points")).size(), contents.all_rows.size(), "point"),
      root_phrase(number_at(smallest, "ratio"), number_at(largest, "ratio")))});
  if (number_at(smallest, "ratio") == number_at(largest, "ratio")) return;
  plan.answer.back().details = {fmt::format("The factor is least for {}, and greatest for {}.",
                                            rows(smallest), rows(largest))};
}

}  // namespace hullproof
