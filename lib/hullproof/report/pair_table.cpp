#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "hullproof/report/html_table.hpp"
#include "hullproof/report/pairs.hpp"
#include "hullproof/report/phrases.hpp"

namespace hullproof {
namespace {

HtmlCell verdict_cell(const PairFacts& facts) {
  return {
      std::string(facts.separable ? "separable" : "overlap") + (facts.verdict_is_added ? "*" : ""),
      facts.separable ? "yes" : "no"};
}

/// The margin, or the errors of the best hyperplane; or nothing.
std::string measure_text(const PairFacts& facts) {
  if (facts.errors != nullptr) {
    const std::size_t lower = facts.errors->at("lower");
    const std::size_t upper = list_at(*facts.errors, "wrong").size();
    return lower == upper ? fmt::format("{} wrong", upper)
                          : fmt::format("{} to {} wrong", lower, upper);
  }
  if (facts.margin == nullptr) return "";
  const Rational lower = number_at(*facts.margin, "lower");
  const Rational upper = number_at(*facts.margin, "upper");
  return decimal_root(Towards::below, lower) +
         (lower == upper ? "" : " to " + decimal_root(Towards::above, upper)) +
         (facts.margin_is_added ? "*" : "");
}

/// The measure in place of the verdict, where there is one.
HtmlCell brief_cell(const PairMap::node_type& found) {
  if (!found) return {};
  HtmlCell cell = verdict_cell(found.mapped());
  if (std::string measure = measure_text(found.mapped()); !measure.empty()) cell.text = measure;
  return cell;
}

/// If pairs of single classes are decided at several depths, takes them out of `pairs`.
std::string pairs_by_depth(const Contents& contents, PairMap& pairs) {
  std::set<std::size_t> depths;
  std::set<ClassPair> at_input;
  for (const auto& [pair, facts] : pairs) {
    if (!pair.second) continue;
    depths.insert(pair.depth);
    at_input.insert({0, pair.first, pair.second});
  }
  if (depths.size() < 2) return "";
  std::vector<std::string> headings = {"Classes"};
  for (const std::size_t depth : depths) headings.push_back(capitalised(contents.place(depth)));
  std::vector<HtmlRow> rows;
  for (const ClassPair& pair : at_input) {
    HtmlRow& row = rows.emplace_back(HtmlRow{{pair_name(contents, pair)}});
    for (const std::size_t depth : depths)
      row.push_back(brief_cell(pairs.extract({depth, pair.first, pair.second})));
  }
  return html_table(headings, rows);
}

/// Takes the pairs of single classes at the input out of `pairs`.
std::string pair_matrix(const Contents& contents, PairMap& pairs) {
  const std::uint32_t classes = contents.names.size();
  std::vector<std::string> headings = {"Class"};
  headings.insert(headings.end(), contents.names.begin(), contents.names.end() - 1);
  std::vector<HtmlRow> rows;
  for (std::uint32_t j = 1; j < classes; ++j) {
    HtmlRow& row = rows.emplace_back(HtmlRow{{contents.names[j]}});
    for (std::uint32_t i = 0; i < j; ++i) row.push_back(brief_cell(pairs.extract({0, i, j})));
  }
  return html_table(headings, rows);
}

/// Takes the pairs of single classes out of `pairs`, or each class against the rest.
std::string pair_list(const Contents& contents, PairMap& pairs, bool single) {
  std::vector<HtmlRow> rows;
  std::set<std::string> measures;
  for (const auto& [pair, facts] : pairs) {
    if (pair.second.has_value() != single) continue;
    const std::string where = pair.depth == 0 ? "" : ", " + contents.place(pair.depth);
    rows.push_back(
        {{pair_name(contents, pair) + where}, verdict_cell(facts), {measure_text(facts)}});
    if (facts.margin != nullptr) measures.insert("margin");
    if (facts.errors != nullptr) measures.insert("errors");
  }
  std::erase_if(pairs, [&](const auto& own) { return own.first.second.has_value() == single; });
  if (rows.empty()) return "";
  std::vector<std::string> headings = {"Classes", "Verdict"};
  if (!measures.empty())
    headings.push_back(capitalised(fmt::to_string(fmt::join(measures, " or "))));
  for (HtmlRow& row : rows) row.resize(headings.size());
  return html_table(headings, rows);
}

}  // namespace

std::string pair_table(const Contents& contents) {
  PairMap pairs = pairs_of(contents, true);
  const auto any = [&](const auto& holds) {
    return std::ranges::any_of(pairs, [&](const auto& own) { return holds(own.second); });
  };
  const auto at_input = [](const auto& own) { return own.first.depth == 0; };
  std::string key;
  if (contents.has_function() && !pairs.empty() && std::ranges::all_of(pairs, at_input))
    key += "These verdicts are about the points at the input. ";
  if (any([](const PairFacts& facts) { return facts.margin != nullptr; }))
    key += "A number is the margin of a separable pair, rounded down. ";
  if (any([](const PairFacts& facts) { return facts.errors != nullptr; }))
    key += "“Wrong” counts the points that the best hyperplane gets wrong, where a pair overlaps. ";
  if (any([](const PairFacts& facts) { return facts.verdict_is_added || facts.margin_is_added; }))
    key += "* Not in the certificate: found for this page, and verified by the same checker.";
  std::string html = key.empty() ? "" : html_note(key);
  html += pair_list(contents, pairs, false);
  html += pairs_by_depth(contents, pairs);
  if (std::ranges::count_if(pairs, at_input) > 6 && contents.names.size() <= 100)
    html += pair_matrix(contents, pairs);
  return html + pair_list(contents, pairs, true);
}

}  // namespace hullproof
