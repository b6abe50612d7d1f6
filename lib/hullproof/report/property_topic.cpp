// Whether a property holds. Inputs and outputs have the names that VNN-LIB gives them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/report/claims_on_regions.hpp"
#include "hullproof/report/html_table.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/topics.hpp"

namespace hullproof {
namespace {

/// With the positive terms on the left, as in "Y_0 ≤ Y_1" or "Y_0 ≥ 3.5".
std::string inequality_phrase(const Inequality& inequality) {
  const Rational& bias = inequality.bias;
  const bool strict = inequality.strict;
  std::array<std::vector<std::string>, 2> sides;
  for (const bool of_outputs : {true, false}) {
    for (const auto& [j, weight] : of_outputs ? inequality.outputs : inequality.inputs) {
      sides.at(weight < 0)
          .push_back(fmt::format("{}{}_{}",
                                 abs(weight) == 1 ? "" : value_phrase(abs(weight)) + " · ",
                                 of_outputs ? 'Y' : 'X', j));
    }
  }
  const auto sum = [](std::vector<std::string> terms) {
    if (terms.size() > 6) {
      terms.resize(6);
      terms.back() = "…";
    }
    return terms.empty() ? "0" : fmt::to_string(fmt::join(terms, " + "));
  };
  if (sides[0].empty()) return sum(sides[1]) + (strict ? " > " : " ≥ ") + value_phrase(bias);
  const std::string right =
      sides[1].empty() ? value_phrase(-bias)
      : bias == 0      ? sum(sides[1])
                       : sum(sides[1]) + (bias < 0 ? " + " : " − ") + value_phrase(abs(bias));
  return sum(sides[0]) + (strict ? " < " : " ≤ ") + right;
}

/// A phrase for each case.
std::vector<std::string> case_phrases(const Contents& contents, const nlohmann::json& claim) {
  const Query query = decode_query(claim, contents.inputs(), contents.outputs());
  std::vector<std::string> phrases;
  for (const Case& one : query.cases) {
    std::vector<std::string> all(one.size());
    std::ranges::transform(one, all.begin(), inequality_phrase);
    phrases.push_back(list_phrase(all, 4));
  }
  return phrases;
}

PageSection box_section(const Contents& contents, const nlohmann::json& claim) {
  constexpr std::size_t most_inputs = 32;
  const Box box = box_at(contents, claim);
  if (box.least.size() > most_inputs) return {};
  std::vector<std::string> headings = {"Input", "Range"};
  std::vector<HtmlRow> rows;
  for (std::size_t j = 0; j < box.least.size(); ++j) {
    const std::string least = value_phrase(box.least[j]);
    rows.push_back(
        {{fmt::format("X_{}", j)},
         {box.least[j] == box.most[j] ? least : least + " to " + value_phrase(box.most[j])}});
  }
  if (claim.contains("input")) {
    headings.emplace_back("Counterexample");
    const Vector input = row_at(claim, "input", rows.size());
    for (std::size_t j = 0; j < rows.size(); ++j) rows[j].push_back({value_phrase(input[j])});
  }
  return {"The box of " + contents.statement_of(claim), html_table(headings, rows)};
}

Passage violation_passage(const Contents& contents, const nlohmann::json& claim) {
  const Vector input = row_at(claim, "input", contents.inputs());
  Passage passage{
      "The property is violated: the certificate has a counterexample.",
      {fmt::format("{}, the input X = {} lies in the box and has {}, which is forbidden.",
                   arithmetic_of(claim), vector_phrase(input),
                   case_phrases(contents, claim).at(claim.at("case")))}};
  if (claim.contains("precision")) return passage;
  const Vector output =
      contents.graph ? evaluate(*contents.graph, input) : evaluate(contents.network.value(), input);
  passage.details.push_back("Its output is Y = " + vector_phrase(output) + ".");
  return passage;
}

Passage holding_passage(const Contents& contents,
                        const std::vector<const nlohmann::json*>& claims) {
  constexpr std::size_t most_cases = 4;
  const nlohmann::json& first = *claims[0];
  const bool alike = std::ranges::all_of(claims, [&](const nlohmann::json* claim) {
    return claim->value("precision", "") == first.value("precision", "");
  });
  std::vector<std::string> cases = case_phrases(contents, first);
  if (cases.size() > most_cases + 1) {
    cases[most_cases] = fmt::format("any of {} more cases", cases.size() - most_cases);
    cases.resize(most_cases + 1);
  }
  const bool one = claims.size() == 1;
  const std::string boxes = one ? "box" : fmt::format("{} boxes", claims.size());
  const std::size_t regions =
      contents.document.value("reading", nlohmann::json::object()).value("regions", 0U);
  Passage passage{
      contents.document.at("version") < 3
          ? fmt::format("No input of the certificate's {} gives a forbidden output.", boxes)
      : regions > claims.size()
          ? fmt::format("Undecided: {} of {} boxes of the property {} proved.", claims.size(),
                        regions, is_or_are(claims.size()))
          : fmt::format("The property holds: no input of its {} gives a forbidden output.", boxes),
      {fmt::format("Forbidden{}: {}.", one ? "" : " in the first", fmt::join(cases, "; or ")),
       alike && first.contains("precision")
           ? fmt::format("This is proved in real arithmetic and for every {} run.",
                         text_at(first, "precision"))
           : "This is proved in real arithmetic."}};
  if (regions == 0) {
    passage.details.emplace_back(
        "A property's file may have other boxes too; “hullproof check --property” says whether all "
        "are covered.");
  }
  return passage;
}

}  // namespace

void tell_property(const Contents& contents, PagePlan& plan) {
  // One counterexample settles it, whatever holds on other boxes.
  if (const auto found = contents.claims("counterexample"); !found.empty()) {
    plan.answer.push_back(violation_passage(contents, *found[0]));
    plan.sections.push_back(box_section(contents, *found[0]));
  } else if (const auto proved = contents.claims("region");
             !proved.empty() && !bounds_runs_at_points(contents)) {
    plan.answer.push_back(holding_passage(contents, proved));
    plan.sections.push_back(box_section(contents, *proved[0]));
  } else {
    return;
  }
  const std::string ending =
      contents.document.value("reading", nlohmann::json::object()).value("before", "");
  if (ending.empty()) return;
  plan.answer.back().details.push_back(fmt::format(
      "Y stands for the scores before the network's last {}, for which the conditions are stated.",
      ending));
}

}  // namespace hullproof
