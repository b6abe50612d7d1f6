// The answers that have one result for each region: ranges, distances, and two runs.
#include <algorithm>

#include "hullproof/answers/common.hpp"
#include "hullproof/exact/enclosure.hpp"

namespace hullproof {
namespace {

/// `results` has `entry(k)` for each region, if there are points or several boxes.
Fields about_regions(const OnRegions& result, const std::function<Fields(std::size_t)>& entry) {
  const Regions& regions = result.regions;
  Fields answer =
      about(static_cast<const Certified&>(result)) | about(*result.network) |
      Fields{{"regions", regions.size()}} |
      details({{"cause", result.expectations.at(0).detail},
               {"is_whole", result.expectations.at(0).outcome != Outcome::undecided},
               {"some_boxes",
                some_boxes(regions.size(), [&](std::size_t k) { return regions[k].box; })}});
  if (regions.inputs) answer |= about(Counts(*regions.inputs), regions.inputs->points);
  const auto placed = [&regions, entry](std::size_t k) -> Document {
    if (!regions.inputs) return entry(k) | Fields{{"box", k + 1}};
    const Points& points = regions.inputs->points;
    return entry(k) | (regions.hulls ? Fields{{"class", points.class_names()[k]}}
                                     : Fields{{"line", points.line(k)}});
  };
  if (regions.inputs || regions.size() > 1)
    answer["results"] = Document::List{regions.size(), placed};
  return answer;
}

Document extremes_of(const std::vector<OutputExtremes>& outputs) {
  return each(outputs, [](const OutputExtremes& own) {
    const auto input = [](const EnclosedExtreme& end) {
      return Fields{{"input", end.reached ? each(end.input) : Document()}};
    };
    return Fields{
        {"least", bounds(own.least.bound, own.least.reached) | input(own.least)},
        {"greatest", bounds(own.greatest.reached, own.greatest.bound) | input(own.greatest)}};
  });
}

Document pair_fields(const std::optional<PairWitness>& pair) {
  if (!pair) return nullptr;
  return Fields{{"first", each(pair->inputs[0].input)},
                {"second", each(pair->inputs[1].input)},
                {"ratio_squared", pair->ratio}};
}

Fields stretch_fields(const LocalStretch& stretch) {
  return bounds(stretch.lower, stretch.upper) | Fields{{"flattest", pair_fields(stretch.flattest)},
                                                       {"steepest", pair_fields(stretch.steepest)}};
}

Fields audit_fields(const RegionAudit& audit) {
  const LocalStretch& output = audit.output;
  const std::optional<bool> injective = audit.layer.injective();
  const Document upper =
      output.upper ? root_towards(Towards::above, *output.upper, 10) : Document();
  return Fields{{"lipschitz", bounds(root_towards(Towards::below, output.reached(), 10), upper) |
                                  Fields{{"pair", pair_fields(output.steepest)}}},
                {"distance_squared", stretch_fields(audit.layer)},
                {"injective", injective},
                {"collision", injective == false ? pair_fields(audit.layer.flattest) : Document()},
                {"leaves", audit.leaves}} |
         details({{"lipschitz_squared", bounds(output.reached(), output.upper)},
                  {"lipschitz_words", lipschitz_words({output.reached(), output.upper})}});
}

Fields region_verdict_fields(const RegionVerdict& verdict) {
  Fields fields = {{"verdict", verdict_name(verdict.holds)}, {"leaves", verdict.leaves}};
  if (const auto& runs = verdict.counterexample) {
    fields["counterexample"] =
        witness_fields((*runs)[0]) |
        Fields{{"other_input", each((*runs)[1].input)}, {"other_output", each((*runs)[1].output)}} |
        details({{"which", (*runs)[0].met_case}});
  }
  return fields;
}

Fields verdicts_answer(const VerdictsResult& result) {
  const std::vector<RegionVerdict>& all = result.verdicts;
  Fields answer =
      about_regions(result, [&all](std::size_t k) { return region_verdict_fields(all[k]); });
  if (const auto first = std::ranges::find(all, false, &RegionVerdict::holds); first != all.end())
    answer |= region_verdict_fields(*first);
  std::size_t leaves = 0;
  for (const RegionVerdict& own : all) leaves += own.leaves;
  for (const auto holds : {std::optional(true), std::optional(false), std::optional<bool>()})
    answer[verdict_name(holds)] = std::ranges::count(all, holds, &RegionVerdict::holds);
  return answer | Fields{{"verdict", verdict_name(result.holds())},
                         {"leaves", leaves},
                         {"precision", "real"}};
}

}  // namespace

Fields answer_of(const RangeJob& /*job*/, const RangeResult& result) {
  return about_regions(result,
                       [&result](std::size_t k) {
                         return Fields{{"outputs", extremes_of(result.ranges[k])}};
                       }) |
         Fields{{"outputs", extremes_of(result.overall)}};
}

Fields answer_of(const LocalAuditJob& job, const LocalAuditResult& result) {
  return about_regions(result,
                       [&result](std::size_t k) { return audit_fields(result.audits[k]); }) |
         audit_fields(result.overall) |
         Fields{{"measure", job.measure == Norm::max ? "inf" : "2"},
                {"layer", result.layer.first},
                {"layer_name", result.layer.second}} |
         details({{"wide_regions", result.wide_regions}});
}

Fields answer_of(const EquivalentJob& /*job*/, const VerdictsResult& result) {
  return verdicts_answer(result);
}

Fields answer_of(const MonotoneJob& /*job*/, const MonotoneResult& result) {
  return verdicts_answer(result) | Fields{{"input", result.input}, {"output", result.output}};
}

}  // namespace hullproof
