// What a network does to the pairs of inputs of a region: their distances, and its slopes.
#include <fmt/format.h>

#include <algorithm>

#include "hullproof/certificate/pair_claims.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/report/claims_on_regions.hpp"
#include "hullproof/report/html_table.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/topics.hpp"

namespace hullproof {
namespace {

/// The greatest or the least ratio on one region.
struct KnownRatio {
  std::string region;
  ChangeRatio ratio;
  /// No pair passes the first, and one gets to the second.
  std::optional<Rational> bound = {};
  std::optional<Rational> reached = {};
};

std::vector<KnownRatio> known_ratios(const Contents& contents, bool of_slopes) {
  std::vector<KnownRatio> all;
  std::map<std::string, std::size_t> places;
  for (const char* kind : {"all_pairs", "one_pair"}) {
    for (const nlohmann::json* claim : contents.claims(kind)) {
      const auto [ratio, value] = decode_ratio(*claim);
      if ((ratio.measure == ChangeRatio::Measure::slope) != of_slopes) continue;
      const bool reaches = claim->contains("inputs");
      const nlohmann::json& holder = reaches ? claim->at("inputs").at(0) : *claim;
      // A pair across two regions says nothing of either.
      if (reaches && region_key(holder) != region_key(claim->at("inputs").at(1))) continue;
      const auto [place, is_new] =
          places.emplace(fmt::format("{} {} {} {} {} {}", ratio.node, text_at(*claim, "measure"),
                                     ratio.is_most, ratio.input, ratio.value, region_key(holder)),
                         all.size());
      if (is_new)
        all.push_back({holder.contains("box") ? "in the box of " + contents.statement_of(*claim)
                                              : region_name(contents, holder),
                       ratio});
      (reaches ? all[place->second].reached : all[place->second].bound) = value;
    }
  }
  return all;
}

std::string ratio_phrase(const KnownRatio& own) {
  const auto word =
      own.ratio.measure == ChangeRatio::Measure::euclidean ? decimal_root : decimal_bound;
  const auto& [lower, upper] =
      own.ratio.is_most ? std::tie(own.reached, own.bound) : std::tie(own.bound, own.reached);
  return interval_phrase(lower, upper, word);
}

std::string stretch_sentence(const Contents& contents, const KnownRatio& own) {
  const char* verdict = own.ratio.is_most  ? ""
                        : own.bound > 0    ? ": no two inputs there have one image"
                        : own.reached == 0 ? ": two inputs have one image"
                                           : "";
  return fmt::format("{}, the {} factor on a distance {} is {}{}.", capitalised(own.region),
                     own.ratio.is_most ? "greatest" : "least", contents.place(own.ratio.node),
                     ratio_phrase(own), verdict);
}

std::optional<bool> keeps_direction(const KnownRatio& own) {
  if (own.reached && own.ratio.sign() * *own.reached > 0) return false;
  if (own.bound && own.ratio.sign() * *own.bound <= 0) return true;
  return std::nullopt;
}

}  // namespace

void tell_local_distances(const Contents& contents, PagePlan& plan) {
  const std::vector<KnownRatio> all = known_ratios(contents, false);
  if (all.empty()) return;
  const auto norm = [](const KnownRatio& own) {
    return own.ratio.measure == ChangeRatio::Measure::max ? "max" : "Euclidean";
  };
  Passage passage{
      "The certificate bounds how far the network stretches the distance between two inputs of a "
      "region."};
  std::vector<HtmlRow> rows;
  for (const KnownRatio& own : all) {
    if (rows.size() < 3) passage.details.push_back(stretch_sentence(contents, own));
    rows.push_back({{capitalised(own.region)},
                    {contents.place(own.ratio.node)},
                    {norm(own)},
                    {own.ratio.is_most ? "greatest" : "least"},
                    {ratio_phrase(own)}});
  }
  passage.details.push_back(
      fmt::format("That is in the {} norm, and in real arithmetic.", norm(all[0])));
  plan.answer.push_back(std::move(passage));
  plan.sections.push_back({"Distances within each region",
                           html_table({"Region", "Place", "Norm", "Factor", "Value"}, rows)});
}

void tell_slopes(const Contents& contents, PagePlan& plan) {
  std::vector<KnownRatio> all = known_ratios(contents, true);
  if (all.empty()) return;
  std::ranges::stable_partition(
      all, [](const KnownRatio& own) { return keeps_direction(own) == false; });
  std::vector<HtmlRow> rows;
  Passage passage;
  for (const KnownRatio& own : all) {
    const std::optional<bool> keeps = keeps_direction(own);
    const char* verb = own.ratio.is_most ? "rises" : "falls";
    const std::string finding = !keeps   ? "may rise or fall"
                                : *keeps ? fmt::format("never {}", verb)
                                         : fmt::format("{} somewhere", verb);
    const std::string value =
        own.ratio.node == contents.deepest()
            ? fmt::format("Y_{}", own.ratio.value)
            : fmt::format("value {} {}", own.ratio.value, contents.place(own.ratio.node));
    const std::string sentence = fmt::format("{}, {} {} as X_{} rises.", capitalised(own.region),
                                             value, finding, own.ratio.input);
    if (rows.empty()) passage.headline = sentence;
    if (!rows.empty() && rows.size() < 4) passage.details.push_back(sentence);
    rows.push_back({{capitalised(own.region)},
                    {value},
                    {fmt::format("X_{}", own.ratio.input)},
                    {finding, !keeps   ? ""
                              : *keeps ? "yes"
                                       : "no"}});
  }
  passage.details.emplace_back("The other inputs stay as they are. This is about real arithmetic.");
  plan.answer.push_back(std::move(passage));
  plan.sections.push_back(
      {"Monotony", html_table({"Region", "Value", "Rising input", "Finding"}, rows)});
}

}  // namespace hullproof
