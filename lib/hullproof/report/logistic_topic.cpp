// Which estimates of a logistic regression diverge (docs/certificate.md#logistic-regression).
#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/html_table.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/separating_rule.hpp"
#include "hullproof/report/topics.hpp"
#include "hullproof/report/views.hpp"

namespace hullproof {
namespace {

class LogisticClaim {
 public:
  LogisticClaim(const Contents& contents, const nlohmann::json& claim)
      : contents_(contents),
        claim_(claim),
        terms_(list_at(claim, "terms")),
        baseline_(claim.at("baseline")) {
    std::ranges::sort(terms_);
  }

  std::size_t coefficients() const { return terms_.size() * (contents_.names.size() - 1); }

  std::vector<Vector> vectors(const char* key) const {
    std::vector<Vector> all;
    for (const nlohmann::json& text : claim_.at(key)) all.push_back(row_of(text, coefficients()));
    return all;
  }

  /// For each class, its score under these coefficients.
  std::vector<Unit> scores(const Vector& direction) const {
    const IntegerVector whole = over_common_denominator(direction).numerators;
    std::vector<Unit> units(contents_.names.size());
    for (std::size_t j = 0; j < whole.size(); ++j) {
      Unit& unit = units[class_of(j)];
      if (term_of(j) == 0) unit.bias = whole[j];
      if (term_of(j) > 0 && whole[j] != 0) unit.terms.push_back({term_of(j) - 1, whole[j]});
    }
    return units;
  }

  std::string term_name(std::size_t term) const {
    return term == 0 ? "the intercept" : "“" + contents_.coordinate_name(term - 1) + "”";
  }

  std::string name_of(std::size_t j) const {
    return term_name(term_of(j)) +
           (contents_.names.size() == 2 ? "" : " for " + contents_.quoted(class_of(j)));
  }

  /// For each coefficient, how it diverges; or nothing if it is finite.
  std::vector<std::string> fates() const {
    const std::vector<Vector> free = vectors("free");
    const std::vector<Vector> directions = vectors("directions");
    std::vector<std::string> words(coefficients());
    for (std::size_t j = 0; j < words.size(); ++j) {
      if (std::ranges::all_of(free, [&](const Vector& own) { return own[j] == 0; })) continue;
      const auto differs = [&](const Vector& own) { return own[j] * directions[0][j] <= 0; };
      words[j] = std::ranges::any_of(directions, differs) ? "infinite, of either sign" : "infinite";
    }
    // A proved sign holds for every improving direction, and so for one that separates.
    for (const nlohmann::json& proof : claim_.at("signs")) {
      const std::size_t j = proof.at("coefficient");
      if (directions.empty() || directions[0][j] == 0) continue;
      words[j] = directions[0][j] > 0 ? "+∞" : "−∞";
    }
    return words;
  }

  std::vector<std::string> aliased() const {
    std::vector<std::string> names;
    for (const nlohmann::json& text : claim_.at("aliases")) {
      const Vector relation = row_of(text, contents_.points.value().dimensions() + 1);
      names.push_back(term_name(dense_unit(relation).terms.back().input));
    }
    return names;
  }

 private:
  std::size_t term_of(std::size_t j) const { return terms_[j % terms_.size()]; }
  std::size_t class_of(std::size_t j) const {
    const std::size_t block = j / terms_.size();
    return block < baseline_ ? block : block + 1;
  }

  const Contents& contents_;
  const nlohmann::json& claim_;
  Rows terms_;
  std::size_t baseline_;
};

/// The rows whose own class has a higher score than every other. The scores are whole.
std::size_t perfect_rows(const Contents& contents, const std::vector<Unit>& scores) {
  std::vector<IntegerVector> levels;
  levels.reserve(scores.size());
  for (const Unit& score : scores) levels.push_back(score_levels(contents, score));
  return std::ranges::count_if(contents.all_rows, [&](std::uint32_t row) {
    const Integer& own = levels[contents.labels[row]][row];
    return std::ranges::count_if(levels, [&](const auto& other) { return other[row] >= own; }) == 1;
  });
}

Figure direction_figure(const Contents& contents, const Unit& score) {
  const Coordinates& coordinates = contents.points.value().coordinates();
  View view = view_along(coordinates.select(contents.sample(contents.all_rows, 500)), score);
  view.x_label = "signed distance to the hyperplane";
  // The rows off the hyperplane may be few, so they are sampled on their own.
  const IntegerVector levels = score_levels(contents, score);
  std::array<Rows, 2> sides;
  for (const std::uint32_t row : contents.all_rows) sides.at(levels[row] == 0).push_back(row);
  Rows rows = contents.sample(sides[0], 1500);
  for (const std::uint32_t row : contents.sample(sides[1], 1500)) rows.push_back(row);
  const std::vector<Spot> spots = view.spots(coordinates, rows);
  Plot plot(view.window(spots), large_figure);
  plot.line(1, 0, 0, separator_style);
  contents.scatter(plot, rows, spots);
  const std::string title = "The separation";
  std::string caption =
      fmt::format("No row lies on the wrong side of the dashed hyperplane, and {} on it.",
                  sides[1].empty()       ? "none lies"
                  : sides[1].size() == 1 ? "1 lies"
                                         : fmt::format("{} lie", sides[1].size()));
  if (rows.size() < coordinates.size()) caption += fmt::format(" {} are drawn.", rows.size());
  return {"direction", title, caption, plot.svg(title)};
}

/// The estimates that diverge come first. If several do, it gives the combination that separates.
std::string coefficient_table(const LogisticClaim& claim, const std::vector<std::string>& fates) {
  const std::vector<Vector> directions = claim.vectors("directions");
  const bool combines = !directions.empty() && dense_unit(directions[0]).terms.size() > 1;
  const IntegerVector weights =
      combines ? over_common_denominator(directions[0]).numerators : IntegerVector();
  std::vector<HtmlRow> rows;
  for (std::size_t j = 0; j < fates.size(); ++j) {
    const bool finite = fates[j].empty();
    rows.push_back({{claim.name_of(j)}, {finite ? "finite" : fates[j], finite ? "yes" : "no"}});
    if (combines) rows.back().push_back({value_phrase(weights[j])});
  }
  std::ranges::stable_partition(rows, [](const HtmlRow& row) { return row[1].text != "finite"; });
  if (!combines) return html_table({"Coefficient", "Estimate"}, rows);
  return html_note(
             "Adding any positive multiple of the combination to the coefficients improves the "
             "fit, so no estimate is best.") +
         html_table({"Coefficient", "Estimate", "Combination"}, rows);
}

}  // namespace

void tell_logistic(const Contents& contents, PagePlan& plan) {
  for (const nlohmann::json* fields : contents.claims("logistic")) {
    const LogisticClaim claim(contents, *fields);
    const std::vector<std::string> fates = claim.fates();
    std::vector<std::string> diverging;
    for (std::size_t j = 0; j < fates.size(); ++j) {
      if (!fates[j].empty())
        diverging.push_back(fmt::format("{} ({})", claim.name_of(j), fates[j]));
    }
    const std::size_t baseline = fields->at("baseline");
    PageSection section{"Coefficients", coefficient_table(claim, fates)};
    Passage passage{"The logistic regression has no separation: all its estimates are finite."};
    if (!diverging.empty()) {
      const std::vector<Unit> scores = claim.scores(claim.vectors("directions").at(0));
      const std::size_t all = contents.all_rows.size();
      const std::size_t perfect = perfect_rows(contents, scores);
      const std::string estimates =
          diverging.size() == fates.size()
              ? "no estimate is finite"
              : fmt::format("{} {} not finite",
                            share_phrase(diverging.size(), fates.size(), "estimate"),
                            is_or_are(diverging.size()));
      passage = {fmt::format("The logistic regression has {}complete separation: {}.",
                             perfect == all ? "" : "quasi-", estimates)};
      if (scores.size() == 2 && !scores[1 - baseline].terms.empty()) {
        passage.details = rule_sentences(contents, scores[1 - baseline], 1 - baseline);
        if (contents.can_draw_points())
          section.figures.push_back(direction_figure(contents, scores[1 - baseline]));
      }
      passage.details.push_back(
          fmt::format("The model predicts {} perfectly.", share_phrase(perfect, all, "row")));
      passage.details.push_back(fmt::format("Not finite: {}.", list_phrase(diverging, 4)));
    }
    passage.details.push_back(
        fmt::format("The estimates{} compare the odds of {} with {}.",
                    contents.label_name.empty() ? "" : " for “" + contents.label_name + "”",
                    contents.names.size() == 2 ? contents.quoted(1 - baseline) : "each class",
                    contents.quoted(baseline)));
    if (const std::vector<std::string> aliased = claim.aliased(); !aliased.empty())
      passage.details.push_back("Aliased: " + list_phrase(aliased) + ".");
    plan.answer.push_back(passage);
    plan.sections.push_back(section);
  }
}

}  // namespace hullproof
