// Whether a property holds. Inputs and outputs have the names that VNN-LIB gives them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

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
  std::vector<std::string> phrases;
  for (const Case& one : decode_cases(claim, contents.inputs(), contents.outputs())) {
    std::vector<std::string> all(one.size());
    std::ranges::transform(one, all.begin(), inequality_phrase);
    phrases.push_back(list_phrase(all, 4));
  }
  return phrases;
}

PageSection box_section(const Contents& contents, const nlohmann::json& claim) {
  constexpr std::size_t most_inputs = 32;
  const Box box = box_at(contents, claim);
  if (box.least.size() > most_inputs || claim.contains("around")) return {};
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
  Passage passage{"The property is violated: the certificate has a counterexample.",
                  {fmt::format("{}, the input X = {} lies {} and has {}, which is forbidden.",
                               arithmetic_of(claim), vector_phrase(input),
                               claim.contains("box") ? "in the box" : region_name(contents, claim),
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
  const bool of_boxes = first.contains("box");
  const std::string boxes =
      one ? (of_boxes ? "box" : "region")
          : fmt::format("{} {}", claims.size(), of_boxes ? "boxes" : "regions");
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
  if (regions == 0 && of_boxes &&
      !contents.document.value("reading", nlohmann::json::object()).contains("networks")) {
    passage.details.emplace_back(
        "A property's file may have other boxes too; “hullproof check --property” says whether all "
        "are covered.");
  }
  return passage;
}

/// The T of a claim whose cases say that the two halves of the outputs are more than T apart.
std::optional<Rational> tolerance_of(const Contents& contents, const nlohmann::json& claim) {
  const std::vector<Case> cases = decode_cases(claim, contents.inputs(), contents.outputs());
  std::set<std::pair<std::size_t, int>> sides;
  for (const Case& one : cases) {
    if (one.size() != 1) return std::nullopt;
    const auto& [outputs, inputs, bias, strict] = one[0];
    if (!strict || !inputs.empty() || outputs.size() != 2 || bias != cases[0][0].bias ||
        2 * (outputs[1].input - outputs[0].input) != contents.outputs() ||
        abs(outputs[0].weight) != 1 || outputs[0].weight != -outputs[1].weight)
      return std::nullopt;
    sides.emplace(outputs[0].input, sgn(outputs[0].weight));
  }
  const bool is_whole = claim.contains("input") || sides.size() == contents.outputs();
  return is_whole && !cases.empty() ? std::optional(cases[0][0].bias) : std::nullopt;
}

/// For claims about the inputs around points.
void add_tally(const Contents& contents, PagePlan& plan) {
  std::vector<HtmlRow> rows;
  for (const nlohmann::json* claim : contents.claims("counterexample"))
    rows.push_back({{capitalised(region_name(contents, *claim))},
                    {"violated", "no"},
                    {contents.statement_of(*claim)}});
  const std::size_t violated = rows.size();
  for (const nlohmann::json* claim : contents.claims("region"))
    rows.push_back({{capitalised(region_name(contents, *claim))},
                    {"holds", "yes"},
                    {contents.statement_of(*claim)}});
  plan.answer.back().details.push_back(fmt::format(
      "Of the regions around points, {} proved and {} violated. Nothing is said of any other.",
      fmt::format("{} {}", rows.size() - violated, is_or_are(rows.size() - violated)), violated));
  plan.sections.push_back(
      {"Region by region", html_table({"Region", "Verdict", "Evidence"}, rows)});
}

}  // namespace

void tell_property(const Contents& contents, PagePlan& plan) {
  if (encloses_extremes(contents)) return;
  const nlohmann::json* told = nullptr;
  // One counterexample settles it, whatever holds on other boxes.
  if (const auto found = contents.claims("counterexample"); !found.empty()) {
    plan.answer.push_back(violation_passage(contents, *found[0]));
    told = found[0];
  } else if (const auto proved = contents.claims("region");
             !proved.empty() && !bounds_runs_at_points(contents)) {
    plan.answer.push_back(holding_passage(contents, proved));
    told = proved[0];
  } else {
    return;
  }
  plan.sections.push_back(box_section(contents, *told));
  if (told->contains("around")) add_tally(contents, plan);
  const nlohmann::json reading = contents.document.value("reading", nlohmann::json::object());
  if (const std::size_t networks = reading.value("networks", 1U); networks > 1) {
    std::vector<std::string>& details = plan.answer.back().details;
    details.push_back(fmt::format(
        "The network is {} networks side by side, and Y lists the outputs of each in turn.",
        networks));
    if (const std::optional<Rational> tolerance = tolerance_of(contents, *told)) {
      details.insert(details.begin(),
                     fmt::format("{}, {} output of the two differs by more than {}.",
                                 capitalised((told->contains("box") ? "in " : "") +
                                             region_name(contents, *told)),
                                 told->contains("input") ? "an" : "no", value_phrase(*tolerance)));
    }
  }
  const std::string ending = reading.value("before", "");
  if (ending.empty()) return;
  plan.answer.back().details.push_back(fmt::format(
      "Y stands for the scores before the network's last {}, for which the conditions are stated.",
      ending));
}

}  // namespace hullproof
