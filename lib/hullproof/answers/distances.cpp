// The answers about what layers do to the distances among points, and about layers that keep them.
#include "hullproof/answers/common.hpp"

namespace hullproof {
namespace {

/// `is_contraction` says that the layers stretch no distance.
Fields distance_fields(const Points& points, const Distances& distances, bool is_contraction,
                       const ClassDistances* limits = nullptr) {
  Fields fields = {{"distortion", distortion_of(points, distances.distortion)}};
  if (distances.margins.empty()) return fields;
  fields["margins"] = each(distances.margins, [=, &points](const Finding& finding) {
    Fields own = details(finding_fields(points, finding)) | verdict_fields(points, finding);
    if (const std::optional<Margin>& margin = finding.margin) {
      own["margin_squared"] = own["margin_squared"].as_detail(false);
      if (is_contraction) own["input_margin_squared"] = Fields{{"lower", Fraction{margin->lower}}};
    }
    if (limits != nullptr)
      own["class_distance_squared"] = Fraction{limits->nearest[finding.question.first].squared};
    return own;
  });
  return fields;
}

}  // namespace

Document distortion_of(const Points& points, const std::optional<Distortion>& distortion) {
  if (!distortion) return nullptr;
  const auto extreme = [&](const PairRatio& pair) {
    return Fields{{"ratio", Fraction{pair.ratio}},
                  {"lines", lines_of(points, {pair.first, pair.second})}};
  };
  return Fields{{"points", distortion->rows.size()},
                {"sampled", distortion->rows.size() < points.size()},
                {"smallest", extreme(distortion->smallest)},
                {"largest", extreme(distortion->largest)}};
}

Fields cascade_fields(const Points& points, const OrthogonalCascade& cascade,
                      const ClassDistances* limits) {
  return distance_fields(points, cascade.distances, true, limits) |
         Fields{{"verdict", "separated"},
                {"theorem", 11},
                {"hidden_units", hidden_units(&cascade.network)},
                {"weight_bits", cascade.bits},
                {"distance_squared", bounds(Fraction{cascade.lower_bound()}, Fraction{1})}};
}

Fields answer_of(const DistancesJob& /*job*/, const DistancesResult& result) {
  const Points& points = result.inputs.points;
  Fields answer = about(result) | about(Counts(points), points) |
                  distance_fields(points, result.distances, false) |
                  Fields{{"depth", result.layers}} | details({{"is_enclosed", !result.is_exact}});
  if (!result.is_exact) mark_uncertified(answer, "distortion");
  return answer;
}

Fields answer_of(const OrthogonalizeJob& /*job*/, const OrthogonalizeResult& result) {
  const Points& points = result.points;
  return about(result) | about(Counts(points), points) | about(result.onnx, &points) |
         cascade_fields(points, result.cascade);
}

Fields answer_of(const RepairJob& /*job*/, const RepairResult& result) {
  const auto layer = [](const RepairedLayer& own) {
    return Fields{
        {"layer", own.index + 1}, {"added_units", own.added}, {"change", Fraction{own.change}}};
  };
  return about(result) | about(result.onnx) |
         Fields{{"hidden_units", hidden_units(&result.repair.network)},
                {"layers", each(result.repair.layers, layer)}};
}

}  // namespace hullproof
