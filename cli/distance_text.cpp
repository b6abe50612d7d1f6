#include "distance_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"

namespace hullproof::cli {
namespace {

void describe_distortion(const Points& points, const Distortion& distortion, Answer& answer) {
  const bool sampled = distortion.rows.size() < points.size();
  answer.line(fmt::format("|dz|^2/|dx|^2 over the pairs of {} {} points:",
                          sampled ? "a sample of" : "all", distortion.rows.size()));
  for (const auto& [key, pair] :
       {std::pair("smallest", distortion.smallest), {"largest", distortion.largest}}) {
    answer.line(fmt::format("  {} {}, at {}", key, describe(pair.ratio),
                            lines_text(points, {pair.first, pair.second})));
  }
}

void describe_image_margin(const Points& points, const std::vector<std::string>& printed,
                           const Finding& finding, bool contraction, Answer& answer) {
  const auto& [first, second] = finding.question;
  const std::vector<std::string>& names = points.class_names();
  nlohmann::json fields = {{"first", names[first]},
                           {"second", second ? nlohmann::json(names[*second]) : nullptr},
                           {"verdict", finding.verdict()}};
  std::string text = finding.verdict();
  if (const std::optional<Margin>& margin = finding.margin) {
    fields["margin_squared"] = {{"lower", to_string(margin->lower)},
                                {"upper", to_string(margin->upper)}};
    if (contraction) fields["input_margin_squared"] = {{"lower", to_string(margin->lower)}};
    text = margin->lower == margin->upper ? describe(margin->lower)
                                          : range_words(margin->lower, margin->upper);
  }
  answer.fields["margins"].push_back(std::move(fields));
  answer.line(fmt::format("  {} against {}: {}", printed[first],
                          second ? printed[*second] : "the rest", text));
}

}  // namespace

nlohmann::json distortion_fields(const Points& points,
                                 const std::optional<Distortion>& distortion) {
  if (!distortion) return nullptr;
  const auto extreme = [&](const PairRatio& pair) -> nlohmann::json {
    return {{"ratio", to_string(pair.ratio)},
            {"lines", lines_of(points, {pair.first, pair.second})}};
  };
  return {{"points", distortion->rows.size()},
          {"sampled", distortion->rows.size() < points.size()},
          {"smallest", extreme(distortion->smallest)},
          {"largest", extreme(distortion->largest)}};
}

void describe_distances(const Points& points, const Distances& distances, bool contraction,
                        Answer& answer) {
  answer.fields["distortion"] = distortion_fields(points, distances.distortion);
  if (distances.distortion) describe_distortion(points, *distances.distortion, answer);
  if (distances.margins.empty()) return;
  answer.line(contraction ? "squared output margins; each band is at least as wide in the input:"
                          : "squared output margins:");
  const std::vector<std::string> printed = printable(points.class_names());
  for (const Finding& finding : distances.margins)
    describe_image_margin(points, printed, finding, contraction, answer);
}

void describe_cascade(const Points& points, const OrthogonalCascade& cascade, Answer& answer) {
  const std::vector<std::size_t> units = cascade.network.hidden_units();
  const std::string lower = to_string(cascade.lower_bound());
  answer.fields["verdict"] = "separated";
  answer.fields["theorem"] = 11;
  answer.fields["hidden_units"] = units;
  answer.fields["weight_bits"] = cascade.bits;
  answer.fields["distance_squared"] = {{"lower", lower}, {"upper", "1"}};
  answer.line(fmt::format("separated: Theorem 11 holds with {} of {} units, in {}-bit weights",
                          counted(units.size(), "orthogonal bidirectional layer"),
                          fmt::join(units, " and "), cascade.bits));
  answer.line(fmt::format("for all real inputs, {} <= |dz|^2/|dx|^2 <= 1", lower));
  describe_distances(points, cascade.distances, true, answer);
}

}  // namespace hullproof::cli
