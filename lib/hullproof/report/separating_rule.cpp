#include "hullproof/report/separating_rule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/hulls/projection.hpp"
#include "hullproof/report/phrases.hpp"

namespace hullproof {
namespace {

/// By the values that these rows have, which no other row has or passes.
std::string condition_on_one(const Contents& contents, std::size_t j, const Rows& rows,
                             bool are_higher) {
  const Coordinates& coordinates = contents.points.value().coordinates();
  IntegerVector axis(coordinates.dimensions());
  axis[j] = 1;
  const auto [lowest, highest] = extent(coordinates, rows, axis);
  const Rational edge = fraction(are_higher ? lowest : highest, coordinates.denominator());
  const std::string name = contents.coordinate_name(j);
  // A level of a factor is named as in "site=north", and is 1 where a row has it.
  const Extent all = extent(coordinates, contents.all_rows, axis);
  const bool is_level = name.find('=') != std::string::npos && lowest == highest &&
                        all.lowest == 0 && all.highest == coordinates.denominator();
  if (is_level && (edge == 0 || edge == 1))
    return fmt::format("with{} “{}”", edge == 0 ? "out" : "", name);
  return fmt::format("with “{}” {} {}", name,
                     lowest == highest ? "="
                     : are_higher      ? "≥"
                                       : "≤",
                     value_phrase(edge));
}

/// Exact, or else it points to the table.
std::string condition_on_several(const Contents& contents, const Unit& score, int sign) {
  constexpr std::size_t most_terms = 6;
  const auto is_short = [](const Rational& value) { return abs(value) < 1'000'000'000; };
  if (score.terms.size() > most_terms || !is_short(score.bias) ||
      !std::ranges::all_of(score.terms, is_short, &Term::weight))
    return fmt::format("where the combination in the table is {}",
                       sign > 0 ? "positive" : "negative");
  const int turn = sgn(score.terms[0].weight);
  std::string sum;
  for (const auto& [j, weight] : score.terms) {
    if (!sum.empty()) sum += turn * weight > 0 ? " + " : " − ";
    if (abs(weight) != 1) sum += value_phrase(abs(weight)) + " · ";
    sum += "“" + contents.coordinate_name(j) + "”";
  }
  return fmt::format("with {} {} {}", sum, turn == sign ? '>' : '<',
                     value_phrase(-turn * score.bias));
}

}  // namespace

IntegerVector score_levels(const Contents& contents, const Unit& score) {
  const Coordinates& coordinates = contents.points.value().coordinates();
  const Vector weights = dense_weights(score, coordinates.dimensions());
  IntegerVector levels =
      project(coordinates, contents.all_rows, over_common_denominator(weights).numerators);
  const Integer bias = score.bias.get_num() * coordinates.denominator();
  for (Integer& level : levels) level += bias;
  return levels;
}

std::vector<std::string> rule_sentences(const Contents& contents, const Unit& score,
                                        std::size_t above) {
  const IntegerVector levels = score_levels(contents, score);
  const Term& first = score.terms[0];
  std::vector<std::string> sentences;
  for (const int sign : {1, -1}) {
    Rows rows = contents.all_rows;
    std::erase_if(rows, [&](std::uint32_t row) { return sgn(levels[row]) != sign; });
    if (rows.empty()) continue;
    sentences.push_back(
        fmt::format("{} {} {} {} {}.", capitalised(share_phrase(rows.size(), rows.size(), "row")),
                    score.terms.size() == 1
                        ? condition_on_one(contents, first.input, rows, sgn(first.weight) == sign)
                        : condition_on_several(contents, score, sign),
                    rows.size() == 1 ? "has" : "have",
                    contents.label_name.empty() ? "the outcome" : "“" + contents.label_name + "” =",
                    contents.quoted(sign > 0 ? above : 1 - above)));
  }
  return sentences;
}

}  // namespace hullproof
