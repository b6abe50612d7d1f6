// Parts, and claims about sets of points that are no whole classes.
#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/pairs.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/topics.hpp"

namespace hullproof {
namespace {

/// The fewest parts of any DCHD, as far as the claims without a condition show it.
std::optional<std::size_t> least_parts(const Contents& contents) {
  std::vector<std::size_t> alone(contents.names.size(), 1);
  std::optional<std::size_t> least;
  for (const nlohmann::json* claim : contents.claims("lower_bound")) {
    if (!claim->at("together").empty()) continue;
    const Rows classes = list_at(*claim, "classes");
    const std::size_t parts = claim->at("parts");
    std::size_t total = std::accumulate(alone.begin(), alone.end(), parts);
    for (const std::uint32_t label : classes) total -= alone[label];
    least = std::max(least.value_or(0), total);
    if (classes.size() == 1) alone[classes[0]] = std::max(alone[classes[0]], parts);
  }
  return least;
}

Passage parts_passage(const Contents& contents, const nlohmann::json& claim) {
  std::vector<std::size_t> counts(contents.names.size());
  for (const nlohmann::json& part : claim.at("parts"))
    ++counts[contents.labels[decode_list(part.get<std::string>())[0]]];
  std::vector<std::string> shares;
  for (std::size_t k = 0; k < counts.size(); ++k)
    shares.push_back(fmt::format("{} in {}", counts[k], contents.quoted(k)));
  return {capitalised(fmt::format(
              "{}the points split into {} parts, of which no two of different classes overlap.",
              contents.place_and_comma(claim.value("depth", 0U)), claim.at("parts").size())),
          {"There are " + list_phrase(shares) + "."}};
}

/// The two rows, if the claim says that they are one point with two classes.
std::optional<Rows> shared_rows(const Contents& contents, const nlohmann::json& claim) {
  if (claim.at("kind") != "overlap" || claim.value("depth", 0U) != 0) return {};
  Rows rows;
  for (const char* side : {"first", "second"}) {
    if (!claim.at(side).contains("rows")) return {};
    for (const std::uint32_t row : list_at(claim.at(side), "rows")) rows.push_back(row);
  }
  if (rows.size() != 2 || contents.labels[rows[0]] == contents.labels[rows[1]]) return {};
  return rows;
}

std::string sets_sentence(const Contents& contents, const nlohmann::json& claim) {
  const std::string first = contents.name_of(claim.at("first"));
  const std::string second = contents.name_of(claim.at("second"));
  const std::string start = contents.place_and_comma(claim.value("depth", 0U));
  if (claim.at("kind") == "margin") {
    return capitalised(
        fmt::format("{}the margin between {} and {} is {}.", start, first, second,
                    root_phrase(number_at(claim, "lower"), number_at(claim, "upper"))));
  }
  if (claim.at("kind") == "separation")
    return capitalised(fmt::format("{}{} and {} are linearly separable.", start, first, second));
  if (contents.rows_of(claim.at("first")).size() == 1)
    return capitalised(fmt::format("{}{} lies in the hull of {}.", start, first, second));
  if (contents.rows_of(claim.at("second")).size() == 1)
    return capitalised(fmt::format("{}{} lies in the hull of {}.", start, second, first));
  return capitalised(fmt::format("{}{} and {} overlap.", start, first, second));
}

}  // namespace

void tell_parts(const Contents& contents, PagePlan& plan) {
  std::map<std::size_t, const nlohmann::json*> fewest;
  for (const nlohmann::json* claim : contents.claims("decomposition"))
    fewest[claim->value("depth", 0U)] = claim;
  const std::optional<std::size_t> least = least_parts(contents);
  const std::string bound =
      fmt::format("No split has fewer than {}", counted(least.value_or(0), "part"));
  for (const auto& [depth, claim] : fewest) {
    Passage& passage = plan.answer.emplace_back(parts_passage(contents, *claim));
    if (depth > 0 || !least) continue;
    passage.details.push_back(
        bound + (*least == claim->at("parts").size() ? ", so this one is the smallest." : "."));
  }
  if (least && !fewest.contains(0)) plan.answer.push_back({bound + "."});
  if (least || !fewest.empty()) return;
  for (const nlohmann::json* claim : contents.claims("lower_bound")) {
    plan.answer.push_back(
        {fmt::format("A split that keeps some given points together needs at least {} in {}.",
                     counted(claim->at("parts"), "part"), contents.name_of(*claim))});
  }
}

void tell_shared_points(const Contents& contents, PagePlan& plan) {
  std::vector<std::string> pairs;
  for (const nlohmann::json* claim : contents.claims("overlap")) {
    if (const std::optional<Rows> rows = shared_rows(contents, *claim))
      pairs.push_back(contents.row_name((*rows)[0]) + " with " + contents.row_name((*rows)[1]));
  }
  if (pairs.empty()) return;
  plan.answer.push_back(
      {"No classifier is right on all the points, since the same point occurs with two classes.",
       {fmt::format("{} of rows {}: {}.", counted(pairs.size(), "pair"),
                    pairs.size() == 1 ? "shows this" : "show this", list_phrase(pairs, 4))}});
}

void tell_other_sets(const Contents& contents, PagePlan& plan) {
  constexpr std::size_t most = 3;
  // Beside pairs of classes, a hyperplane for several classes has been counted among them.
  const bool has_pairs = !pairs_of(contents, false).empty();
  std::vector<const nlohmann::json*> others;
  for (const char* kind : {"overlap", "errors", "margin", "separation"}) {
    for (const nlohmann::json* claim : contents.claims(kind)) {
      if (is_about_classes(contents, *claim) || shared_rows(contents, *claim)) continue;
      if (!has_pairs || claim->at("kind") != "separation") others.push_back(claim);
    }
  }
  if (others.empty()) return;
  Passage& passage = plan.answer.emplace_back(Passage{sets_sentence(contents, *others[0])});
  for (std::size_t k = 1; k < std::min(others.size(), most); ++k)
    passage.details.push_back(sets_sentence(contents, *others[k]));
  if (others.size() > most) {
    passage.details.push_back(fmt::format("The checker has {} like these.",
                                          counted(others.size() - most, "more statement")));
  }
}

void tell_class_distances(const Contents& contents, PagePlan& plan) {
  for (const nlohmann::json* claim : contents.claims("class_distance")) {
    const Vector upper = row_at(*claim, "upper", contents.names.size());
    const std::size_t k = std::ranges::min_element(upper) - upper.begin();
    const Rows rows = list_at(*claim, "pairs");
    const std::string distance =
        claim->contains("lower")
            ? root_phrase(std::ranges::min(row_at(*claim, "lower", upper.size())), upper[k])
            : "at most " + decimal_root(Towards::above, upper[k]);
    plan.answer.push_back(
        {fmt::format("The nearest points of different classes are {} apart.", distance),
         {fmt::format("No classifier is right within {} of both {} and {}.",
                      decimal_root(Towards::above, upper[k] / 4), contents.row_name(rows[2 * k]),
                      contents.row_name(rows[2 * k + 1]))}});
  }
}

}  // namespace hullproof
