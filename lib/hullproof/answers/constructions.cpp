#include "hullproof/answers/common.hpp"

namespace hullproof {
namespace {

Fields construction_fields(const Constructed& result, const Network* network,
                           const Points* classified = nullptr) {
  return about(result) | about(result.onnx, classified) |
         Fields{{"verdict", network != nullptr ? "constructed" : "impossible"},
                {"hidden_units", hidden_units(network)}};
}

Fields nothing_found(const Certified& result) {
  return about(result) | Fields{{"verdict", "undecided"}} |
         details({{"cause", result.expectations.at(0).detail}});
}

}  // namespace

Fields answer_of(const IndicatorJob& /*job*/, const IndicatorResult& result) {
  const Points& points = result.points;
  Fields answer = construction_fields(result, std::get_if<Network>(&result.indicator)) |
                  about(Counts(points), points);
  answer["class"] = points.class_names()[result.label];
  if (const auto* overlap = std::get_if<Overlap>(&result.indicator))
    answer["overlap"] = overlap_fields(points, overlap->first, overlap->second);
  if (result.cascade_units) {
    answer["cascade_hidden_units"] = result.cascade_units;
    mark_uncertified(answer, "cascade_hidden_units");
  }
  return answer;
}

Fields answer_of(const TruthTableJob& /*job*/, const TruthTableResult& result) {
  const Points& table = result.circuit.table;
  return construction_fields(result, &result.circuit.network) | about(Counts(table), table);
}

Fields answer_of(const TreeJob& /*job*/, const TreeResult& result) {
  const Points& points = result.points;
  const Proof& proof = result.proof;
  return construction_fields(result, proof.network ? &*proof.network : nullptr, &points) |
         about(Counts(points), points) | structure_fields(points, proof.structure) |
         details({{"proof_verdict", verdict_name(proof.verdict)}, {"theorem", proof.theorem}});
}

Fields answer_of(const RayJob& /*job*/, const RayResult& result) {
  if (!result.ray) return nothing_found(result);
  return construction_fields(result, &result.network->network()) | about(*result.network) |
         Fields{{"origin", each(result.ray->origin)},
                {"direction", each(result.ray->direction)},
                {"winner", result.ray->winner},
                {"growth", Fraction{result.ray->growth}}};
}

Fields answer_of(const AdversarialJob& job, const AdversarialResult& result) {
  const Fields counts = about(Counts(result.points), result.points);
  if (!result.pair) return nothing_found(result) | counts;
  const AdversarialPair& pair = *result.pair;
  const std::optional<ValueRange>& range = result.range;
  return construction_fields(result, &result.network->network()) | about(*result.network) | counts |
         Fields{{"line", result.points.line(pair.row)},
                {"point", each(pair.point)},
                {"moved", each(pair.moved)},
                {"winner", pair.answer},
                {"moved_winner", pair.moved_answer},
                {"distance_squared", Fraction{pair.distance_squared}},
                {"range", range ? Vector{range->least, range->most} : Document()},
                {"range_is_given", Document(job.range.has_value()).as_detail()}};
}

}  // namespace hullproof
