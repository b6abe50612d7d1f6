// The answers about a network's outputs at given points.
#include "hullproof/answers/common.hpp"
#include "hullproof/exact/enclosure.hpp"

namespace hullproof {
namespace {

Fields deviation_fields(const Deviation& own) {
  return {{"row", own.row + 1},
          {"output", own.output},
          {"given", own.given},
          {"exact", own.exact},
          {"bound", own.bound}};
}

Fields worst_fields(const Points& points, const Deviation& worst) {
  return deviation_fields(worst) |
         Fields{{"line", points.line(worst.row)},
                {"given", stands_for_non_finite(worst.given) ? Document() : worst.given},
                {"bound", decimal_towards(Towards::above, worst.bound, 10)}} |
         details(
             {{"unrounded", deviation_fields(worst)}, {"words", deviation_words(worst, points)}});
}

Fields change_fields(const CompareResult& result, const ChangedClass& change) {
  const std::vector<std::string>& names = result.network->class_names;
  const auto name = [&](std::size_t k) { return names.empty() ? std::to_string(k) : names[k]; };
  return Fields{{"row", change.row + 1},
                {"line", result.inputs.points.line(change.row)},
                {"exact", name(change.exact)},
                {"given", name(change.given)}} |
         details({{"exact_output", change.exact}, {"given_output", change.given}});
}

}  // namespace

Fields answer_of(const EvalJob& job, const EvalResult& result) {
  const StoredGraph& stored = *result.network;
  const Points& points = result.inputs.points;
  const bool are_scores =
      stored.gives == FileOutput::label || (job.scores && stored.gives != FileOutput::scores);
  const bool are_activated = !are_scores && stored.gives == FileOutput::activated;
  const auto largest = [&result](std::size_t row) {
    return winner((result.scores ? *result.scores : result.outputs).point(row));
  };
  Fields answer = about(result) | about(Counts(result.inputs), points) | about(stored) |
                  Fields{{"outputs", rows_of(result.outputs)},
                         {"outputs_are", are_scores ? "scores" : "outputs"}} |
                  details({{"lines", lines_of(points, run_of_rows(points.size()))},
                           {"winners", Document::List{points.size(), largest}},
                           {"are_activated", are_activated},
                           {"are_enclosed", result.within != 0 && stored.graph().is_enclosed()},
                           {"unrounded_within", result.within}});
  if (result.scores) answer["scores"] = rows_of(*result.scores);
  if (result.within != 0) answer["within"] = decimal_towards(Towards::above, result.within, 2);
  const auto& classes = job.output_classes.empty() ? stored.class_names : job.output_classes;
  if (!classes.empty()) answer["output_classes"] = classes;
  if (are_activated) mark_uncertified(answer, "outputs");
  add_matching(answer, points, result.matching, result.correct);
  return answer;
}

Fields answer_of(const CompareJob& /*job*/, const CompareResult& result) {
  const Comparison& comparison = result.comparison;
  const Points& points = result.inputs.points;
  const std::optional<bool> passed = comparison.passed();
  const auto change = [&](const ChangedClass& own) { return change_fields(result, own); };
  Fields answer = about(result) | about(Counts(result.inputs), points) | about(*result.network) |
                  Fields{{"verdict", !passed   ? "undecided"
                                     : *passed ? "passed"
                                               : "failed"},
                         {"outputs_are", result.tolerance ? "probabilities" : "scores"},
                         {"changed_classes", each(comparison.changed, change)},
                         {"rows_outside", comparison.outside.size()},
                         {"outside", each(comparison.outside, deviation_fields).as_detail()}};
  if (result.tolerance) answer["tolerance"] = result.tolerance;
  if (comparison.worst) answer["worst"] = worst_fields(points, *comparison.worst);
  const bool is_certified = !result.tolerance && !result.is_enclosed;
  answer |= details({{"is_certified", is_certified}});
  if (comparison.worst && !is_certified) mark_uncertified(answer, "worst");
  if (!comparison.changed.empty()) mark_uncertified(answer, "changed_classes");
  if (!is_certified) mark_uncertified(answer, "verdict");
  return answer;
}

}  // namespace hullproof
