// Which classes are linearly separable.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/pairs.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/topics.hpp"

namespace hullproof {
namespace {

/// The pairs at one depth, or each class against the rest there.
struct PairGroup {
  std::vector<const PairMap::value_type*> separable;
  std::vector<const PairMap::value_type*> overlapping;
  std::size_t possible = 0;

  std::size_t decided() const { return separable.size() + overlapping.size(); }
};

std::map<std::size_t, PairGroup> groups_of(const Contents& contents, const PairMap& pairs,
                                           bool single) {
  const std::size_t classes = contents.names.size();
  std::map<std::size_t, PairGroup> groups;
  for (const PairMap::value_type& own : pairs) {
    if (own.first.second.has_value() != single) continue;
    PairGroup& group = groups[own.first.depth];
    group.possible = single ? classes * (classes - 1) / 2 : classes;
    (own.second.separable ? group.separable : group.overlapping).push_back(&own);
  }
  return groups;
}

void add_narrowest(const Contents& contents, const PairGroup& group, const std::string& where,
                   Passage& passage) {
  auto measured = group.separable;
  std::erase_if(measured, [](const auto* own) { return own->second.margin == nullptr; });
  if (measured.empty()) return;
  const auto bound = [](const char* key) {
    return [key](const PairMap::value_type* own) { return number_at(*own->second.margin, key); };
  };
  const auto* lowest = std::ranges::min(measured, {}, bound("lower"));
  const Rational lower = bound("lower")(lowest);
  const Rational upper = bound("upper")(std::ranges::min(measured, {}, bound("upper")));
  const std::string width = root_phrase(lower, upper);
  if (group.decided() == 1) {
    passage.details.push_back(fmt::format("Their margin{} is {}.", where, width));
    return;
  }
  passage.details.push_back(fmt::format(
      "The narrowest {}margin{} is {}{}.",
      measured.size() < group.separable.size() ? "measured " : "", where, width,
      bound("upper")(lowest) == lower ? ", between " + pair_name(contents, lowest->first) : ""));
}

void add_errors_of(const Contents& contents, const PairGroup& group, Passage& passage) {
  auto measured = group.overlapping;
  std::erase_if(measured, [](const auto* own) { return own->second.errors == nullptr; });
  if (measured.empty()) return;
  const auto* worst = std::ranges::max(
      measured, {}, [](const auto* own) -> std::size_t { return own->second.errors->at("lower"); });
  const nlohmann::json& claim = *worst->second.errors;
  const std::size_t lower = claim.at("lower");
  const std::size_t upper = list_at(claim, "wrong").size();
  passage.details.push_back(fmt::format(
      "The best hyperplane between {} gets {} of their {} points wrong.",
      pair_name(contents, worst->first),
      lower == upper ? std::to_string(upper) : fmt::format("between {} and {}", lower, upper),
      contents.rows_of(claim.at("first")).size() + contents.rows_of(claim.at("second")).size()));
}

Passage passage_of(const Contents& contents, const PairGroup& group) {
  const auto& [any, facts] = *(group.separable.empty() ? group.overlapping : group.separable)[0];
  const bool single = any.second.has_value();
  const std::size_t apart = group.separable.size();
  const std::size_t open = group.possible - group.decided();
  Passage passage;
  if (group.decided() == 1) {
    passage.headline =
        pair_name(contents, any) + (facts.separable ? " are linearly separable."
                                                    : " overlap: they are not linearly separable.");
  } else {
    passage.headline = fmt::format("{}{} {} {}linearly separable{}.",
                                   share_phrase(apart, group.possible, single ? "pair" : "class"),
                                   single ? " of classes" : "", share_verb(apart),
                                   open > 0 ? "proved " : "", single ? "" : " from the rest");
    std::vector<std::string> names;
    for (const auto* own : group.overlapping) {
      const ClassPair& pair = own->first;
      names.push_back(contents.quoted(pair.first) +
                      (pair.second ? " with " + contents.quoted(*pair.second) : ""));
    }
    if (!names.empty() && names.size() < group.possible) {
      passage.details.push_back(fmt::format("{} {}{}: {}.", names.size(),
                                            names.size() == 1 ? "overlaps" : "overlap",
                                            single ? "" : " the rest", list_phrase(names, 4)));
    }
    if (open > 0) passage.details.push_back(fmt::format("No verdict is given for {}.", open));
  }
  passage.headline = capitalised(contents.place_and_comma(any.depth) + passage.headline);
  add_narrowest(contents, group, "", passage);
  add_errors_of(contents, group, passage);
  return passage;
}

void add_changes(const PairMap& pairs, const PairGroup& first, std::size_t last, Passage& passage) {
  for (const bool was_separable : {false, true}) {
    const std::size_t changed = std::ranges::count_if(
        was_separable ? first.separable : first.overlapping, [&](const auto* own) {
          const auto found = pairs.find({last, own->first.first, own->first.second});
          return found != pairs.end() && found->second.separable != was_separable;
        });
    if (changed == 0) continue;
    passage.details.push_back(
        fmt::format("{} went from {}.", counted(changed, "pair"),
                    was_separable ? "separable to overlapping" : "overlapping to separable"));
  }
}

/// Of the depths at which every pair is decided: the first, and those where a verdict changes.
std::vector<std::size_t> turning_depths(const std::map<std::size_t, PairGroup>& groups) {
  const auto is_same = [](const auto* one, const auto* other) {
    return one->first.first == other->first.first && one->first.second == other->first.second;
  };
  std::vector<std::size_t> depths;
  for (const auto& [depth, group] : groups) {
    if (group.decided() < group.possible) continue;
    if (depths.empty() ||
        !std::ranges::equal(group.separable, groups.at(depths.back()).separable, is_same))
      depths.push_back(depth);
  }
  return depths;
}

/// Every pair is decided at the first depth and at the last.
Passage turns_passage(const Contents& contents, const std::map<std::size_t, PairGroup>& groups) {
  constexpr std::size_t most = 4;
  const auto& [end, last] = *groups.rbegin();
  std::vector<std::size_t> depths = turning_depths(groups);
  Passage passage;
  if (depths.size() > most) {
    passage.details.push_back(
        fmt::format("Verdicts change at {} places in all.", depths.size() - 1));
    depths.erase(depths.begin() + most - 1, depths.end() - 1);
  }
  if (depths.size() == 1) depths.push_back(end);
  if (depths.back() != end) {
    passage.details.push_back(fmt::format("That is still so {}.", contents.place(end)));
  }
  std::vector<std::string> clauses;
  for (const std::size_t depth : depths) {
    const std::size_t apart = groups.at(depth).separable.size();
    const std::string verdict =
        last.possible == 1 ? (apart == 0 ? "overlap" : "are linearly separable")
        : clauses.empty()  ? fmt::format("{} {} linearly separable", apart, is_or_are(apart))
                           : std::to_string(apart);
    clauses.push_back(verdict + ' ' + contents.place(depth));
  }
  clauses.back().insert(0, "and ");
  passage.headline =
      fmt::format("{} {}.",
                  last.possible == 1 ? pair_name(contents, {0, 0, 1})
                                     : fmt::format("Of the {} pairs of classes,", last.possible),
                  fmt::join(clauses, ", "));
  return passage;
}

/// `audit` asks about a pair only until it is separable.
Passage first_separations_passage(const Contents& contents, const PairMap& pairs,
                                  std::size_t possible) {
  std::set<ClassPair> ever;
  std::size_t latest = 0;
  for (const auto& [pair, facts] : pairs) {
    if (pair.second && facts.separable && ever.insert({0, pair.first, pair.second}).second)
      latest = pair.depth;
  }
  Passage passage{capitalised(
      fmt::format("{} of classes {} proved linearly separable at the input or after some layer.",
                  share_phrase(ever.size(), possible, "pair"), share_verb(ever.size())))};
  if (latest > 0)
    passage.details = {fmt::format("For the last of them, that is {}.", contents.place(latest))};
  return passage;
}

}  // namespace

void tell_pairs_by_layer(const Contents& contents, PagePlan& plan) {
  const PairMap pairs = pairs_of(contents, false);
  const std::map<std::size_t, PairGroup> groups = groups_of(contents, pairs, true);
  if (groups.size() < 2) return;
  const PairGroup& first = groups.begin()->second;
  const auto& [end, last] = *groups.rbegin();
  const bool is_whole = first.decided() == first.possible && last.decided() == last.possible;
  Passage passage = is_whole ? turns_passage(contents, groups)
                             : first_separations_passage(contents, pairs, first.possible);
  if (is_whole && first.possible > 1) add_changes(pairs, first, end, passage);
  add_narrowest(contents, last, " " + contents.place(end), passage);
  plan.answer.push_back(passage);
}

void tell_pairs(const Contents& contents, PagePlan& plan) {
  const PairMap pairs = pairs_of(contents, false);
  const std::map<std::size_t, PairGroup> single = groups_of(contents, pairs, true);
  if (single.size() == 1) plan.answer.push_back(passage_of(contents, single.begin()->second));
  for (const auto& [depth, group] : groups_of(contents, pairs, false)) {
    // A hyperplane that serves all pairs of one class answers no question about the rest.
    if (!single.contains(depth) || !group.overlapping.empty())
      plan.answer.push_back(passage_of(contents, group));
  }
}

}  // namespace hullproof
