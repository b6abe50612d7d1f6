// Whether rounding explains the outputs that another program gave.
#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/charts.hpp"
#include "hullproof/report/claims_on_regions.hpp"
#include "hullproof/report/phrases.hpp"
#include "hullproof/report/topics.hpp"

namespace hullproof {
namespace {

/// For each run with given outputs, their largest error as a multiple of its bound. The exact
/// outputs are those of a claim `values` about the points.
std::optional<Figure> rounding_figure(const Contents& contents, const nlohmann::json& claim,
                                      const Rows& rows) {
  constexpr double most_decades = 8;
  std::vector<const nlohmann::json*> values = contents.claims("values");
  std::erase_if(values, [](const nlohmann::json* own) { return own->contains("inputs"); });
  if (values.empty()) return std::nullopt;
  std::array<std::vector<Spot>, 2> spots;
  double low = -1;
  double high = 0;
  const std::size_t stride = 1 + rows.size() / 2000;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Vector exact = row_of(values[0]->at("outputs").at(rows[k]), contents.outputs());
    const Vector given = row_at(claim.at("runs").at(k), "given", contents.outputs());
    const Vector bounds = row_at(claim.at("runs").at(k), "errors", contents.outputs());
    double worst = -most_decades;
    bool outside = false;
    for (std::size_t j = 0; j < exact.size(); ++j) {
      const Rational error = abs(given[j] - exact[j]);
      outside = outside || error > bounds[j];
      if (error > 0)
        worst = std::max(worst, bounds[j] > 0 ? decades(error / bounds[j]) : most_decades);
    }
    worst = std::min(worst, most_decades);
    if (outside ? spots[1].size() >= 1000 : k % stride != 0) continue;
    spots.at(outside).push_back({rows[k] + 1, worst});
    low = std::min(low, worst);
    high = std::max(high, worst);
  }
  Plot plot({axis_of_counts(contents.all_rows.size() + 1, "row"),
             logarithmic_axis(low, high, "error, as a multiple of its bound")},
            large_figure);
  plot.line(0, 1, 0, separator_style);
  for (std::size_t k = 0; k < 2; ++k) {
    if (spots.at(k).empty()) continue;
    plot.markers(spots.at(k), k, spots.at(k).size() <= 50 ? 4 : 1.8);
    plot.name_class(k, k == 0 ? "within the bound" : "outside it");
  }
  const std::string title = "Errors of the given outputs";
  const std::size_t drawn = spots[0].size() + spots[1].size();
  return Figure{
      "rounding", title,
      fmt::format("Each mark is the worst output of a row; {} {} drawn. Rounding explains "
                  "no error above the dashed line. The scale stops at 1e-08 and 1e+08.",
                  share_phrase(drawn, contents.all_rows.size(), "row"), share_verb(drawn)),
      plot.svg(title)};
}

/// The widest range that the claim's cases leave to an output. Nothing if one has none.
std::optional<Rational> widest_range(const Contents& contents, const nlohmann::json& claim) {
  std::vector<std::array<std::optional<Rational>, 2>> ends(contents.outputs());
  for (const Case& one : decode_cases(claim, contents.inputs(), contents.outputs())) {
    if (const auto end = end_in(one)) ends[end->first / 2].at(end->first % 2) = end->second;
  }
  Rational widest = 0;
  for (const auto& [least, least_of_negative] : ends) {
    if (!least || !least_of_negative) return std::nullopt;
    widest = std::max<Rational>(widest, -*least_of_negative - *least);
  }
  return widest;
}

Passage enclosed_runs_passage(const Contents& contents) {
  const std::vector<const nlohmann::json*> claims = contents.claims("region");
  Passage passage{fmt::format("At {}, the certificate bounds the outputs of every {} run.",
                              counted(claims.size(), "input"), text_at(*claims[0], "precision"))};
  Rational widest = 0;
  for (const nlohmann::json* claim : claims) {
    const std::optional<Rational> own = widest_range(contents, *claim);
    if (!own) return passage;
    widest = std::max(widest, *own);
  }
  passage.details.push_back(
      fmt::format("No output's range is wider than {}. The outputs that another program gave are "
                  "not in the certificate.",
                  decimal_bound(Towards::above, widest)));
  return passage;
}

}  // namespace

void tell_rounding(const Contents& contents, PagePlan& plan) {
  if (bounds_runs_at_points(contents)) plan.answer.push_back(enclosed_runs_passage(contents));
  for (const nlohmann::json* claim : contents.claims("rounding")) {
    Rows rows = list_at(*claim, "rows");
    std::ranges::sort(rows);
    Rational largest = 0;
    for (const nlohmann::json& run : claim->at("runs"))
      largest = std::max(largest, std::ranges::max(row_at(run, "errors", contents.outputs())));
    const std::string& precision = text_at(*claim, "precision");
    const std::size_t all = contents.all_rows.size();
    const std::string covered = share_phrase(rows.size(), all, "point");
    const std::string bound =
        fmt::format("At {}, every {} run stays within {} of the exact outputs.", covered, precision,
                    decimal_bound(Towards::above, largest));
    if (!claim->contains("outside")) {
      plan.answer.push_back({bound});
      continue;
    }
    std::vector<std::string> outside;
    for (const std::uint32_t row : list_at(*claim, "outside"))
      outside.push_back(contents.row_name(row));
    Passage& passage = plan.answer.emplace_back();
    if (outside.empty()) {
      passage.headline = fmt::format(
          "At {}, the given outputs are within the bound on {} rounding.", covered, precision);
    } else {
      passage = {fmt::format("At {}, no {} run of the network gives the given outputs.",
                             share_phrase(outside.size(), all, "point"), precision),
                 {"They are further from the exact ones than rounding can explain at " +
                  list_phrase(outside) + "."}};
    }
    passage.details.push_back(bound);
    if (const std::optional<Figure> figure = rounding_figure(contents, *claim, rows))
      plan.sections.push_back({"Rounding", "", {*figure}});
  }
}

}  // namespace hullproof
