// The least and the greatest value of each output on a region.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/claims_on_regions.hpp"
#include "hullproof/report/html_table.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/topics.hpp"

namespace hullproof {
namespace {

/// Of ±y: no input is below `bound`, and one gets down to `reached`.
struct KnownEnd {
  std::optional<Rational> bound;
  std::optional<Rational> reached;
};

struct KnownEnds {
  std::string region;
  /// The least of output k is at 2k, and that of its negative at 2k + 1.
  std::vector<KnownEnd> ends;
};

std::vector<KnownEnds> known_ends(const Contents& contents) {
  std::vector<KnownEnds> all;
  std::map<std::string, std::size_t> places;
  for (const char* kind : {"region", "counterexample"}) {
    for (const nlohmann::json* claim : contents.claims(kind)) {
      const auto [place, is_new] = places.emplace(region_key(*claim), all.size());
      if (is_new)
        all.push_back({capitalised(region_name(contents, *claim)),
                       std::vector<KnownEnd>(2 * contents.outputs())});
      std::vector<Case> cases = decode_cases(*claim, contents.inputs(), contents.outputs());
      const bool reaches = claim->contains("input");
      if (reaches) cases = {cases.at(claim->at("case"))};
      for (const Case& one : cases) {
        if (const auto end = end_in(one)) {
          KnownEnd& own = all[place->second].ends[end->first];
          (reaches ? own.reached : own.bound) = end->second;
        }
      }
    }
  }
  return all;
}

std::optional<Rational> negated(const std::optional<Rational>& value) {
  return value ? std::optional<Rational>(-*value) : std::nullopt;
}

}  // namespace

bool encloses_extremes(const Contents& contents) {
  std::set<std::string> regions;
  const std::vector<const nlohmann::json*> claims = contents.claims("counterexample");
  for (const nlohmann::json* claim : claims) {
    if (claim->contains("precision") ||
        !end_in(decode_cases(*claim, contents.inputs(), contents.outputs()).at(claim->at("case"))))
      return false;
    regions.insert(region_key(*claim));
  }
  return regions.size() < claims.size();
}

void tell_extremes(const Contents& contents, PagePlan& plan) {
  if (!encloses_extremes(contents)) return;
  const std::vector<KnownEnds> all = known_ends(contents);
  Passage passage{
      fmt::format("The certificate encloses the least and the greatest value of each output on {}.",
                  counted(all.size(), "region"))};
  std::vector<HtmlRow> rows;
  for (const auto& [region, ends] : all) {
    for (std::size_t k = 0; k < contents.outputs(); ++k) {
      const std::string least = interval_phrase(ends[2 * k].bound, ends[2 * k].reached);
      const std::string greatest =
          interval_phrase(negated(ends[2 * k + 1].reached), negated(ends[2 * k + 1].bound));
      rows.push_back({{fmt::format("Y_{}", k)}, {region}, {least}, {greatest}});
      if (all.size() == 1 && k < 3)
        passage.details.push_back(
            fmt::format("The least Y_{} is {}, and the greatest is {}.", k, least, greatest));
    }
  }
  passage.details.emplace_back(
      "The outer bounds hold for every input, and the inner ones are reached, in real arithmetic.");
  plan.answer.push_back(std::move(passage));
  plan.sections.push_back(
      {"The range of each output", html_table({"Output", "Region", "Least", "Greatest"}, rows)});
}

}  // namespace hullproof
