#include "distance_text.hpp"

#include <fmt/format.h>

#include "evidence_text.hpp"
#include "hullproof/certificate/distance_claims.hpp"

namespace hullproof::cli {
namespace {

void describe_distortion(const Points& points, const Distortion& distortion, Answer& answer) {
  const bool sampled = distortion.rows.size() < points.size();
  answer.fields["distortion"] = {{"points", distortion.rows.size()}, {"sampled", sampled}};
  answer.line(fmt::format("|dz|^2/|dx|^2 over the pairs of {} {} points:",
                          sampled ? "a sample of" : "all", distortion.rows.size()));
  for (const auto& [key, pair] :
       {std::pair("smallest", distortion.smallest), {"largest", distortion.largest}}) {
    const Rows rows = {pair.first, pair.second};
    answer.fields["distortion"][key] = {{"ratio", to_string(pair.ratio)},
                                        {"lines", lines_of(points, rows)}};
    answer.line(fmt::format("  {} {}, at {}", key, describe(pair.ratio), lines_text(points, rows)));
  }
}

void describe_image_margin(const Points& points, const Finding& finding, bool contraction,
                           Answer& answer) {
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
    text = describe(margin->lower) +
           (margin->lower == margin->upper ? "" : " to " + describe(margin->upper));
  }
  answer.fields["margins"].push_back(std::move(fields));
  answer.line(
      fmt::format("  {} against {}: {}", names[first], second ? names[*second] : "the rest", text));
}

}  // namespace

void describe_distances(const Points& points, const Distances& distances, bool contraction,
                        Answer& answer) {
  answer.fields["distortion"] = nullptr;
  if (distances.distortion) describe_distortion(points, *distances.distortion, answer);
  if (distances.margins.empty()) return;
  answer.line(contraction ? "squared output margins; each band is at least as wide in the input:"
                          : "squared output margins:");
  for (const Finding& finding : distances.margins)
    describe_image_margin(points, finding, contraction, answer);
}

Exit finish_orthogonal(const Points& points, const OrthogonalCascade& cascade,
                       const Structure& structure, const ExportOption& onnx, const RunOptions& run,
                       Answer answer) {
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
  const Exit status = onnx.write(cascade.network, &points, answer);
  run.finish(certify(points, cascade, structure), std::move(answer));
  return status;
}

}  // namespace hullproof::cli
