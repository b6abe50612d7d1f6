#include "hullproof/report/pairs.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "hullproof/certificate/encoding.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/hulls/projection.hpp"
#include "hullproof/model/pieces.hpp"

namespace hullproof {
namespace {

/// One class, and the classes that the claim sets against it; or nothing.
std::optional<std::pair<std::uint32_t, Rows>> sides_of(const Json& claim) {
  if (!claim.at("first").contains("classes") || !claim.at("second").contains("classes")) return {};
  Rows first = list_at(claim.at("first"), "classes");
  Rows second = list_at(claim.at("second"), "classes");
  if (first.size() > 1) std::swap(first, second);
  if (first.size() > 1) return {};
  return std::pair(first[0], second);
}

ClassPair ordered_pair(std::size_t depth, std::uint32_t one, std::uint32_t other) {
  return {depth, std::min(one, other), std::max(one, other)};
}

std::optional<ClassPair> pair_in(const Contents& contents, const Json& claim) {
  const auto sides = sides_of(claim);
  if (!sides) return {};
  const auto& [own, others] = *sides;
  const std::size_t depth = claim.value("depth", 0U);
  if (others.size() == 1) return ordered_pair(depth, own, others[0]);
  if (others.size() + 1 == contents.names.size()) return ClassPair{depth, own, {}};
  return {};
}

void note_pairs(const Contents& contents, const Json& claims, bool added, PairMap& pairs) {
  std::set<std::size_t> depths_with_pairs;
  std::vector<const Json*> shared;
  for (const Json& claim : claims) {
    const std::string& kind = text_at(claim, "kind");
    const bool separable = kind == "separation" || kind == "margin";
    if (!separable && kind != "overlap" && kind != "errors") continue;
    const std::optional<ClassPair> pair = pair_in(contents, claim);
    if (kind == "separation" && !(pair && pair->second)) shared.push_back(&claim);
    if (!pair) continue;
    if (pair->second) depths_with_pairs.insert(pair->depth);
    PairFacts& facts =
        pairs.try_emplace(*pair, PairFacts{separable, nullptr, nullptr, added}).first->second;
    if (kind == "errors") facts.errors = &claim;
    if (kind != "margin" || facts.margin != nullptr) continue;
    facts.margin = &claim;
    facts.margin_is_added = added;
  }
  // Where the question is about pairs, one hyperplane may answer it for many of them.
  for (const Json* claim : shared) {
    const std::size_t depth = claim->value("depth", 0U);
    const auto sides = sides_of(*claim);
    if (!sides || !depths_with_pairs.contains(depth)) continue;
    for (const std::uint32_t other : sides->second) {
      pairs.try_emplace(ordered_pair(depth, sides->first, other),
                        PairFacts{true, nullptr, nullptr, added});
    }
  }
}

/// The pairs whose smaller part is largest.
std::vector<ShownPair> pairs_of_parts(const Contents& contents, const Json& claim,
                                      std::size_t most) {
  const std::vector<Rows> parts = parts_shown(contents);
  const Rows planes = list_at(claim, "pairs");
  std::vector<std::array<std::size_t, 3>> pairs;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (std::size_t j = i + 1; j < parts.size(); ++j) {
      if (contents.labels[parts[i][0]] != contents.labels[parts[j][0]])
        pairs.push_back({i, j, planes[pairs.size()]});
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), [&](const auto& pair) {
    return std::min(parts[pair[0]].size(), parts[pair[1]].size());
  });
  pairs.resize(std::min(most, pairs.size()));
  const auto set_of = [&](const Rows& part) {
    const std::uint32_t label = contents.labels[part[0]];
    const std::size_t all = std::ranges::count(contents.labels, label);
    return part.size() == all ? class_set({label}) : row_set(part);
  };
  const Coordinates& coordinates = contents.points.value().coordinates();
  std::vector<ShownPair> result;
  for (const auto& [i, j, plane] : pairs) {
    const Unit unit = decode_hyperplane(claim.at("hyperplanes")[plane], coordinates.dimensions());
    const int side = sgn(weighted_sum(unit, coordinates.point(parts[i][0])) + unit.bias);
    result.push_back({set_of(parts[i]), set_of(parts[j]), scaled(unit, side)});
  }
  return result;
}

void settle_open_classes(Contents& contents, const Budget& budget) {
  const Points& points = contents.points.value();
  const PairMap known = pairs_of(contents, false);
  const auto label = [&](std::uint32_t own) { return contents.labels[points.rows_of(own)[0]]; };
  std::vector<Question> open = every_pair(points);
  for (const Question& question : each_against_the_rest(points)) {
    if (known.contains({0, label(question.first), {}})) open.push_back(question);
  }
  std::erase_if(open, [&](const Question& question) {
    const auto found =
        known.find(question.second ? ordered_pair(0, label(question.first), label(*question.second))
                                   : ClassPair{0, label(question.first), {}});
    return found != known.end() && (!found->second.separable || found->second.margin != nullptr);
  });
  // The claims count classes as the certificate does, which may not be as Points does.
  for (const Finding& finding : separate_classes(points, open, true, budget)) {
    const auto& [own, other] = finding.question;
    Rows others;
    for (std::uint32_t k = 0; k < points.classes(); ++k) {
      if (other ? k == *other : k != own) others.push_back(label(k));
    }
    const Json first = class_set({label(own)});
    if (const auto* overlap = std::get_if<Overlap>(&finding.separation))
      contents.added.push_back(overlap_claim(first, class_set(others), *overlap));
    if (finding.margin)
      contents.added.push_back(margin_claim(first, class_set(others), *finding.margin));
  }
}

}  // namespace

PairMap pairs_of(const Contents& contents, bool with_added) {
  PairMap pairs;
  note_pairs(contents, contents.document.at("claims"), false, pairs);
  if (with_added) note_pairs(contents, contents.added, true, pairs);
  return pairs;
}

bool is_about_classes(const Contents& contents, const Json& claim) {
  return pair_in(contents, claim).has_value();
}

std::string pair_name(const Contents& contents, const ClassPair& pair) {
  return contents.quoted(pair.first) + " and " +
         (pair.second ? contents.quoted(*pair.second) : "the rest");
}

std::vector<Rows> parts_shown(const Contents& contents) {
  std::vector<Rows> parts;
  if (const auto claims = contents.claims("decomposition", 0); !claims.empty()) {
    for (const Json& part : claims.back()->at("parts"))
      parts.push_back(decode_list(part.get<std::string>()));
  } else {
    for (std::size_t k = 0; k < contents.names.size(); ++k)
      parts.push_back(contents.points.value().rows_of(k));
  }
  return parts;
}

std::vector<ShownPair> shown_pairs(const Contents& contents, std::size_t most) {
  if (const auto claims = contents.claims("decomposition", 0); !claims.empty())
    return pairs_of_parts(contents, *claims.back(), most);
  std::vector<ShownPair> pairs;
  for (const bool apart : {true, false}) {
    for (const Json* claim : contents.claims(apart ? "separation" : "errors", 0)) {
      if (pairs.size() == most) break;
      Unit unit = decode_hyperplane(*claim, contents.points.value().dimensions());
      if (unit.terms.empty()) continue;
      pairs.push_back(
          {claim->at("first"), claim->at("second"), std::move(unit), apart ? nullptr : claim});
    }
  }
  return pairs;
}

const Json* margin_of(const Contents& contents, const ShownPair& pair) {
  for (const Json* claims : {&contents.document.at("claims"), &contents.added}) {
    for (const Json& claim : *claims) {
      if (claim.at("kind") != "margin" || claim.value("depth", 0U) != 0) continue;
      if ((claim.at("first") == pair.first && claim.at("second") == pair.second) ||
          (claim.at("first") == pair.second && claim.at("second") == pair.first))
        return &claim;
    }
  }
  return nullptr;
}

void add_open_pairs(Contents& contents, const Budget& budget) {
  const Points& points = contents.points.value();
  if (points.classes() < 2 || points.classes() > 30 || points.dimensions() > 100 ||
      points.size() * points.dimensions() * points.classes() > 10'000'000)
    return;
  settle_open_classes(contents, budget);
  for (const ShownPair& pair : shown_pairs(contents)) {
    if (pair.errors != nullptr || margin_of(contents, pair) != nullptr) continue;
    const Rows first = contents.rows_of(pair.first);
    const Rows second = contents.rows_of(pair.second);
    const Vector normal = dense_weights(pair.hyperplane, points.dimensions());
    const std::optional<Hyperplane> separator = hyperplane_along(
        points.coordinates(), first, second, over_common_denominator(normal).numerators);
    contents.added.push_back(
        margin_claim(pair.first, pair.second,
                     margin(points.coordinates(), first, second, separator.value(), budget)));
  }
  if (contents.added.empty()) return;
  Json extra = {{"claims", contents.added}};
  for (const char* key : {"format", "version", "points"}) extra[key] = contents.document.at(key);
  Certificate(std::move(extra)).check();
}

}  // namespace hullproof
