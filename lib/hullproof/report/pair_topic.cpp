// Which classes are linearly separable.
#include <fmt/format.h>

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
  if (any.depth > 0) passage.headline = contents.place(any.depth) + ", " + passage.headline;
  passage.headline = capitalised(passage.headline);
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

}  // namespace

void tell_pairs_by_layer(const Contents& contents, PagePlan& plan) {
  const PairMap pairs = pairs_of(contents, false);
  const std::map<std::size_t, PairGroup> groups = groups_of(contents, pairs, true);
  if (groups.size() < 2) return;
  const auto& [start, first] = *groups.begin();
  const auto& [end, last] = *groups.rbegin();
  const auto verdict = [](const PairGroup& group) {
    return group.separable.empty() ? "overlap" : "are linearly separable";
  };
  Passage passage;
  if (first.possible == 1) {
    passage.headline =
        fmt::format("{} {} {}, and {} {}.", pair_name(contents, {0, 0, 1}), verdict(first),
                    contents.place(start), verdict(last), contents.place(end));
  } else if (first.decided() == first.possible && last.decided() == last.possible) {
    passage.headline =
        fmt::format("Of the {} pairs of classes, {} {} linearly separable {}, and {} {}.",
                    first.possible, first.separable.size(), is_or_are(first.separable.size()),
                    contents.place(start), last.separable.size(), contents.place(end));
    add_changes(pairs, first, end, passage);
  } else {
    std::set<ClassPair> ever;
    for (const auto& [pair, facts] : pairs) {
      if (pair.second && facts.separable) ever.insert({0, pair.first, pair.second});
    }
    passage.headline = capitalised(
        fmt::format("{} of classes {} proved linearly separable at the input or after some layer.",
                    share_phrase(ever.size(), first.possible, "pair"), share_verb(ever.size())));
  }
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
