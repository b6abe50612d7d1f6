// How far from the points the network keeps their classes.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/charts.hpp"
#include "hullproof/report/claims_on_regions.hpp"
#include "hullproof/report/html_table.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/topics.hpp"

namespace hullproof {
namespace {

struct Surrounded {
  Rows rows;
  Rational radius;
};

/// The claims that have the same norm, range and outputs as the first.
struct RobustClaims {
  explicit RobustClaims(const Contents& contents) {
    for (const bool holds : {true, false}) {
      for (const nlohmann::json* claim : contents.claims(holds ? "robust" : "broken")) {
        if (first == nullptr) first = claim;
        const auto same = [&](const char* key) {
          return claim->value(key, "") == first->value(key, "");
        };
        if (!same("norm") || !same("range") || !same("outputs") || (holds && !same("precision")))
          continue;
        if (!holds && claim->contains("precision")) broken_in = text_at(*claim, "precision");
        for (const nlohmann::json& entry : claim->at(holds ? "regions" : "inputs")) {
          const Rows rows = list_at(holds ? entry : entry.at("near"), "rows");
          (holds ? safe : broken).push_back({rows, number_at(entry, "radius")});
          has_hulls = has_hulls || rows.size() > 1;
        }
      }
    }
    if (first != nullptr && first->at("norm") == "2" && !first->contains("scales"))
      add_radii(contents);
  }

  /// The points whose class a `radius` claim keeps at the distance of which the others speak.
  void add_radii(const Contents& contents) {
    const auto radii = contents.claims("radius");
    const auto values = contents.claims("values");
    if (radii.empty() || values.empty() || values[0]->contains("inputs") ||
        values[0]->contains("within"))
      return;
    const auto& others = safe.empty() ? broken : safe;
    const Rational eps = std::ranges::max(others, {}, &Surrounded::radius).radius;
    const Vector own = row_at(*radii[0], "radii", contents.all_rows.size());
    const Rows outputs = list_at(*first, "outputs");
    for (const std::uint32_t row : contents.all_rows) {
      if (own[row] <= eps) continue;
      const Vector y = row_of(values[0]->at("outputs").at(row), contents.outputs());
      if (std::ranges::max(y) == y[outputs[contents.labels[row]]])
        safe.push_back({{row}, eps > 0 ? eps : Rational(own[row] * Rational(999, 1000))});
    }
  }

  /// Whether the points have different radii, and no one radius settles them all.
  bool has_own_radii() const {
    const auto differs = [&](const Surrounded& own) { return own.radius != safe[0].radius; };
    const auto beyond = [&](const Surrounded& own) { return own.radius > safe[0].radius; };
    return !safe.empty() &&
           (std::ranges::any_of(safe, differs) || std::ranges::any_of(broken, beyond));
  }

  const nlohmann::json* first = nullptr;
  std::vector<Surrounded> safe;
  std::vector<Surrounded> broken;
  bool has_hulls = false;
  /// The precision, if some counterexample is that of a float run.
  std::string broken_in;
};

std::size_t rows_within(const std::vector<Surrounded>& all) {
  std::set<std::uint32_t> rows;
  for (const Surrounded& own : all) rows.insert(own.rows.begin(), own.rows.end());
  return rows.size();
}

/// "from 0.1 to 3, with the median 1.2", for sorted radii.
std::string radii_phrase(const Vector& radii) {
  const auto words = [](const Rational& radius) { return decimal_bound(Towards::below, radius); };
  if (radii.front() == radii.back()) return "all " + words(radii[0]);
  return fmt::format("from {} to {}, with the median {}", words(radii.front()), words(radii.back()),
                     words(radii[(radii.size() - 1) / 2]));
}

Figure radii_figure(const Vector& radii, std::size_t points, const std::string& caption) {
  Polyline steps = {{0, 0}, {0, radii.size()}};
  const std::size_t stride = 1 + radii.size() / 500;
  // A step that stands for several points falls at the first of them, so the curve is never too
  // high.
  for (std::size_t k = 0; k < radii.size(); k += stride) {
    steps.push_back({radii[k], radii.size() - k});
    steps.push_back({radii[k], radii.size() - std::min(k + stride, radii.size())});
  }
  Plot plot({{0, radii.back() > 0 ? radii.back() * Rational(17, 16) : Rational(1), "radius"},
             axis_of_counts(points, "points proved to that radius")},
            large_figure);
  plot.polygons({steps}, fmt::format(R"(class="curve" fill="{0}" fill-opacity=".25" stroke="{0}")",
                                     class_colour(0)));
  const std::string title = "Points by proved radius";
  return {"radii", title, caption, plot.svg(title)};
}

constexpr std::array standing_names = {"robust", "broken", "misclassified", "no verdict"};
using Standings = std::array<std::size_t, standing_names.size()>;

/// For each class and then for all, how many points stand so.
std::vector<Standings> standings_of(const Contents& contents, const RobustClaims& claims) {
  std::vector<std::size_t> of_row(contents.all_rows.size(), 3);
  for (const auto& [rows, radius] : claims.safe) of_row[rows[0]] = 0;
  for (const auto& [rows, radius] : claims.broken) {
    if (of_row[rows[0]] != 0)
      of_row[rows[0]] = std::max<std::size_t>(of_row[rows[0]] % 3, radius == 0 ? 2 : 1);
  }
  std::vector<Standings> counts(contents.names.size() + 1);
  for (const std::uint32_t row : contents.all_rows) {
    ++counts[contents.labels[row]].at(of_row[row]);
    ++counts.back().at(of_row[row]);
  }
  return counts;
}

PageSection standings_section(const Contents& contents, const std::vector<Standings>& counts) {
  const Standings& all = counts.back();
  std::vector<std::string> headings = {"Class"};
  std::vector<std::string> numbers;
  for (std::size_t k = 0; k < all.size(); ++k) {
    headings.push_back(capitalised(standing_names.at(k)));
    numbers.push_back(std::to_string(all.at(k)));
  }
  std::vector<HtmlRow> rows;
  for (std::size_t label = 0; label < contents.names.size(); ++label) {
    HtmlRow& row = rows.emplace_back(HtmlRow{{contents.names[label]}});
    for (const std::size_t count : counts[label]) row.push_back({std::to_string(count)});
  }
  Plot plot({axis_of_places(numbers, ""), axis_of_counts(contents.all_rows.size(), "points")},
            large_figure);
  const std::array colours = {class_colour(0), class_colour(1), class_colour(3), class_colour(9)};
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (all.at(k) > 0) plot.polygons({bar_at(k, 0, all.at(k))}, bar_style(colours.at(k)));
    plot.name_line(swatch_style(colours.at(k)), standing_names.at(k));
  }
  const std::string title = "The points by verdict";
  return {"Robustness by class",
          html_table(headings, rows),
          {{"robustness", title, "Each bar has its count beneath it.", plot.svg(title)}}};
}

Passage hulls_passage(const Contents& contents, const RobustClaims& claims) {
  std::set<std::uint32_t> labels;
  for (const Surrounded& own : claims.broken) labels.insert(contents.labels[own.rows[0]]);
  std::vector<std::string> names;
  names.reserve(labels.size());
  for (const std::uint32_t label : labels) names.push_back(contents.quoted(label));
  const auto reach = [&](Towards side, const Rational& radius) {
    return radius == 0 ? "in" : fmt::format("within {} of", contents.radius_phrase(side, radius));
  };
  Passage passage;
  if (!claims.safe.empty()) {
    passage = {
        fmt::format(
            "The network is right at every input {} {} of {}.",
            reach(Towards::below, std::ranges::min(claims.safe, {}, &Surrounded::radius).radius),
            claims.safe.size() == 1 ? "the hull" : "the hulls", counted(claims.safe.size(), "set")),
        {fmt::format("Each set has points of one class, and together they hold {}.",
                     share_phrase(rows_within(claims.safe), contents.all_rows.size(), "point"))}};
  }
  if (!names.empty()) {
    const std::string sentence = fmt::format(
        "There is a counterexample {} the hull of {}{}.",
        reach(Towards::above, std::ranges::max(claims.broken, {}, &Surrounded::radius).radius),
        names.size() == 1 ? "" : "each of ", list_phrase(names));
    claims.safe.empty() ? void(passage.headline = sentence) : passage.details.push_back(sentence);
  }
  return passage;
}

Passage points_passage(const Contents& contents, const RobustClaims& claims, PagePlan& plan) {
  const std::size_t all = contents.all_rows.size();
  const std::vector<Standings> counts = standings_of(contents, claims);
  const auto [robust, broken, wrong, open] = counts.back();
  const std::string some = capitalised(share_phrase(robust, all, "point"));
  const char* verb = share_verb(robust);
  const auto are = [](std::size_t count) { return fmt::format("{} {}", count, is_or_are(count)); };
  Passage passage;
  if (claims.has_own_radii()) {
    Vector radii;
    for (const Surrounded& own : claims.safe) radii.push_back(own.radius);
    std::ranges::sort(radii);
    passage = {fmt::format("{} {} robust, each within a radius of its own.", some, verb),
               {"The proved radii are " + radii_phrase(radii) + "."}};
    plan.sections.push_back(
        {"Radii",
         "",
         {radii_figure(radii, all, "For each radius, how many points are proved robust.")}});
  } else {
    passage.headline =
        robust == 0 ? fmt::format("{} is {}robust.", some, open > 0 ? "proved " : "")
                    : fmt::format("{} ({}%) {} {}robust within {}.", some,
                                  decimal_bound(Towards::below, fraction(1000 * robust / all, 10)),
                                  verb, open > 0 ? "proved " : "",
                                  contents.radius_phrase(Towards::below, claims.safe[0].radius));
    plan.sections.push_back(standings_section(contents, counts));
  }
  if (broken > 0) {
    const Rational radius = std::ranges::max(claims.broken, {}, &Surrounded::radius).radius;
    const bool is_same = robust > 0 && !claims.has_own_radii() && radius == claims.safe[0].radius;
    passage.details.push_back(
        fmt::format("{} broken within {}.", are(broken),
                    is_same ? "that distance" : contents.radius_phrase(Towards::above, radius)));
  }
  if (wrong > 0) passage.details.push_back(are(wrong) + " misclassified.");
  if (open > 0) passage.details.push_back(fmt::format("No verdict is given for {}.", open));
  return passage;
}

}  // namespace

void tell_robustness(const Contents& contents, PagePlan& plan) {
  const RobustClaims claims(contents);
  if (claims.first == nullptr) return;
  Passage passage =
      claims.has_hulls ? hulls_passage(contents, claims) : points_passage(contents, claims, plan);
  const auto moves = [](const Surrounded& own) { return own.radius > 0; };
  if (std::ranges::any_of(claims.safe, moves) || std::ranges::any_of(claims.broken, moves))
    passage.details.push_back(fmt::format("The measure is {}.", norm_phrase(*claims.first)));
  const Surroundings how = decode_surroundings(*claims.first, contents.inputs());
  if (!how.scales.empty())
    passage.details.push_back("The coordinates have the units " + vector_phrase(how.scales) + ".");
  if (claims.first->contains("range")) {
    passage.details.push_back(fmt::format("Only inputs with all coordinates from {} to {} count.",
                                          value_phrase(how.range.value().least[0]),
                                          value_phrase(how.range.value().most[0])));
  } else if (how.range) {
    passage.details.push_back(fmt::format("Only inputs from {} to {} count.",
                                          vector_phrase(how.range->least),
                                          vector_phrase(how.range->most)));
  }
  if (!claims.safe.empty()) {
    passage.details.push_back(
        claims.first->contains("precision")
            ? fmt::format("The proofs cover real arithmetic and every {} run.",
                          text_at(*claims.first, "precision"))
            : "The proofs are about real arithmetic.");
  }
  if (!claims.broken_in.empty())
    passage.details.push_back(
        fmt::format("Some counterexamples are those of one {} run.", claims.broken_in));
  plan.answer.push_back(passage);
}

void tell_radii(const Contents& contents, PagePlan& plan) {
  for (const nlohmann::json* claim : contents.claims("radius")) {
    const std::size_t all = contents.all_rows.size();
    Vector radii = row_at(*claim, "radii", all);
    std::erase(radii, 0);
    std::ranges::sort(radii);
    plan.answer.push_back(
        {fmt::format("Around {}, the largest output stays the largest within a radius.",
                     share_phrase(radii.size(), all, "point"))});
    if (radii.empty()) continue;
    plan.answer.back().details = {"The Euclidean radii are " + radii_phrase(radii) + ".",
                                  "That output need not be the one of the point's class."};
    plan.sections.push_back({"Radii",
                             "",
                             {radii_figure(radii, all,
                                           "At how many points the largest output is proved to "
                                           "stay, at any distance below each radius.")}});
  }
}

}  // namespace hullproof
