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

std::string forbidden_phrase(const Contents& contents, const nlohmann::json& claim) {
  constexpr std::size_t most_cases = 4;
  std::vector<std::string> cases = case_phrases(contents, claim);
  if (cases.size() > most_cases + 1) {
    cases[most_cases] = fmt::format("any of {} more cases", cases.size() - most_cases);
    cases.resize(most_cases + 1);
  }
  return fmt::to_string(fmt::join(cases, "; or "));
}

using ClaimList = std::vector<const nlohmann::json*>;

bool share_their(const char* key, const ClaimList& claims) {
  const auto field = [&](const nlohmann::json* claim) {
    return claim->value(key, nlohmann::json());
  };
  return std::ranges::all_of(claims,
                             [&](const auto* claim) { return field(claim) == field(claims[0]); });
}

HtmlCell verdict_of(const nlohmann::json& claim) {
  return claim.contains("input") ? HtmlCell{"violated", "no"} : HtmlCell{"holds", "yes"};
}

/// The boxes of more inputs get no table.
constexpr std::size_t most_tabled_inputs = 32;

std::string side_phrase(const Box& box, std::size_t j) {
  const std::string least = value_phrase(box.least[j]);
  return box.least[j] == box.most[j] ? least : least + " to " + value_phrase(box.most[j]);
}

PageSection box_section(const Contents& contents, const nlohmann::json& claim) {
  if (contents.inputs() > most_tabled_inputs) return {};
  const Box box = box_at(contents, claim);
  std::vector<std::string> headings = {"Input", "Range"};
  std::vector<HtmlRow> rows;
  rows.reserve(contents.inputs());
  for (std::size_t j = 0; j < contents.inputs(); ++j)
    rows.push_back({{fmt::format("X_{}", j)}, {side_phrase(box, j)}});
  if (claim.contains("input")) {
    headings.emplace_back("Counterexample");
    const Vector input = row_at(claim, "input", rows.size());
    for (std::size_t j = 0; j < rows.size(); ++j) rows[j].push_back({value_phrase(input[j])});
  }
  return {"The box of " + contents.statement_of(claim), html_table(headings, rows)};
}

PageSection boxes_section(const Contents& contents, const ClaimList& claims) {
  const std::size_t inputs = contents.inputs() <= most_tabled_inputs ? contents.inputs() : 0;
  const bool is_alike = share_their("cases", claims);
  std::vector<std::string> headings = {"Box of", "Verdict"};
  if (!is_alike) headings.emplace_back("Forbidden");
  for (std::size_t j = 0; j < inputs; ++j) headings.push_back(fmt::format("X_{}", j));
  std::vector<HtmlRow> rows;
  for (const nlohmann::json* claim : claims) {
    HtmlRow& row = rows.emplace_back(HtmlRow{{contents.statement_of(*claim)}, verdict_of(*claim)});
    if (!is_alike) row.push_back({forbidden_phrase(contents, *claim)});
    const Box box = box_at(contents, *claim);
    for (std::size_t j = 0; j < inputs; ++j) row.push_back({side_phrase(box, j)});
  }
  return {"Box by box", html_table(headings, rows)};
}

Passage violation_passage(const Contents& contents, const nlohmann::json& claim) {
  const Vector input = row_at(claim, "input", contents.inputs());
  Passage passage{"The property is violated: the certificate has a counterexample.",
                  {fmt::format("{}, the input X = {} lies {} and has {}, which is forbidden.",
                               arithmetic_of(claim), vector_phrase(input),
                               claim.contains("box") ? "in the box" : region_name(contents, claim),
                               case_phrases(contents, claim).at(claim.at("case")))}};
  if (claim.contains("precision")) return passage;
  passage.details.push_back("Its output is Y = " + vector_phrase(contents.outputs_at(input)) + ".");
  return passage;
}

Passage holding_passage(const Contents& contents, const ClaimList& claims) {
  const nlohmann::json& first = *claims[0];
  const bool one = claims.size() == 1;
  const bool of_boxes = first.contains("box");
  const std::string boxes =
      one ? (of_boxes ? "box" : "region")
          : fmt::format("{} {}", claims.size(), of_boxes ? "boxes" : "regions");
  const std::size_t regions = contents.reading().value("regions", 0U);
  Passage passage{
      contents.document.at("version") < 3
          ? fmt::format("No input of the certificate's {} gives a forbidden output.", boxes)
      : regions > claims.size()
          ? fmt::format("Undecided: {} of {} boxes of the property {} proved.", claims.size(),
                        regions, is_or_are(claims.size()))
          : fmt::format("The property holds: no input of its {} gives a forbidden output.", boxes),
      {fmt::format("Forbidden{}: {}.", share_their("cases", claims) ? "" : " in the first",
                   forbidden_phrase(contents, first)),
       share_their("precision", claims) && first.contains("precision")
           ? fmt::format("This is proved in real arithmetic and for every {} run.",
                         text_at(first, "precision"))
           : "This is proved in real arithmetic."}};
  if (regions == 0 && of_boxes && !contents.has_property_file &&
      !contents.reading().contains("networks")) {
    passage.details.emplace_back(
        "A property's file may have other boxes too; “hullproof report --property” tests whether "
        "all are covered.");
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
void add_tally(const Contents& contents, const ClaimList& claims, PagePlan& plan) {
  std::vector<HtmlRow> rows;
  std::set<std::string> reaches;
  for (const nlohmann::json* claim : claims) {
    rows.push_back({{capitalised(region_name(contents, *claim))},
                    verdict_of(*claim),
                    {contents.statement_of(*claim)}});
    const nlohmann::json around = claim->value("around", nlohmann::json());
    reaches.insert(
        around.is_null() || around.contains("scales")
            ? ""
            : fmt::format("{} in {}",
                          contents.radius_phrase(Towards::below, number_at(around, "radius")),
                          norm_phrase(around)));
  }
  std::vector<std::string>& details = plan.answer.back().details;
  const std::size_t proved = contents.claims("region").size();
  details.push_back(fmt::format(
      "Of the regions around points, {} {} proved and {} violated. Nothing is said of any other.",
      proved, is_or_are(proved), claims.size() - proved));
  if (reaches.size() == 1 && !reaches.contains(""))
    details.push_back(fmt::format("Each has the radius {}.", *reaches.begin()));
  plan.sections.push_back(
      {"Region by region", html_table({"Region", "Verdict", "Evidence"}, rows)});
}

}  // namespace

void tell_property(const Contents& contents, PagePlan& plan) {
  if (encloses_extremes(contents)) return;
  // One counterexample settles it, whatever holds on other boxes.
  ClaimList claims = contents.claims("counterexample");
  const bool is_violated = !claims.empty();
  std::ranges::copy(contents.claims("region"), std::back_inserter(claims));
  if (claims.empty() || (!is_violated && bounds_runs_at_points(contents))) return;
  const nlohmann::json* told = claims[0];
  plan.answer.push_back(is_violated ? violation_passage(contents, *told)
                                    : holding_passage(contents, claims));
  if (told->contains("around")) {
    add_tally(contents, claims, plan);
  } else {
    if (is_violated || claims.size() == 1) plan.sections.push_back(box_section(contents, *told));
    if (claims.size() > 1) plan.sections.push_back(boxes_section(contents, claims));
  }
  const nlohmann::json reading = contents.reading();
  if (const std::size_t networks = reading.value("networks", 1U); networks > 1) {
    std::vector<std::string>& details = plan.answer.back().details;
    details.push_back(fmt::format(
        "The network is {} networks side by side, and Y lists the outputs of each in turn.",
        networks));
    if (const std::optional<Rational> tolerance = tolerance_of(contents, *told)) {
      const bool is_of_all = !is_violated && claims.size() > 1 && share_their("cases", claims);
      const std::string where =
          is_of_all ? "in each of them"
                    : (told->contains("box") ? "in " : "") + region_name(contents, *told);
      details.insert(
          details.begin(),
          fmt::format("{}, {} output of the two differs by more than {}.", capitalised(where),
                      is_violated ? "an" : "no", value_phrase(*tolerance)));
    }
  }
  const std::string ending = reading.value("before", "");
  if (ending.empty()) return;
  plan.answer.back().details.push_back(fmt::format(
      "Y stands for the scores before the network's last {}, for which the conditions are stated.",
      ending));
}

}  // namespace hullproof
