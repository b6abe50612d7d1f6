// The answers about all inputs of a region.
#include <algorithm>

#include "hullproof/answers/common.hpp"
#include "hullproof/regression/subspace.hpp"

namespace hullproof {
namespace {

/// Rounded down to four decimals.
Rational share_of(double share) { return fraction(Integer(10'000 * share), 10'000); }

const char* covered_runs(std::optional<Precision> precision) {
  return precision ? precision_name(*precision) : "real";
}

Fields robustness_fields(const Points& points, const RobustFinding& finding, bool with_radius,
                         bool of_hulls) {
  Fields fields =
      Fields{{"verdict", name_of(finding.verdict)}, {"class", class_of(points, finding.rows[0])}} |
      details({{"lines", lines_of(points, finding.rows)},
               {"safe_within", finding.safe_within},
               {"broken_within", finding.broken_within}});
  if (finding.verdict == Robustness::undecided)
    fields["share_proved"] = share_of(finding.share_proved);
  if (!of_hulls) fields["line"] = points.line(finding.rows[0]);
  if (with_radius)
    fields["radius"] = bounds(finding.safe_within.value_or(0), finding.broken_within);
  if (finding.counterexample) {
    const bool is_broken = finding.verdict == Robustness::broken;
    const bool refutes = is_broken || finding.verdict == Robustness::misclassified;
    // A misclassified point is its own counterexample, which a script has already.
    fields[refutes ? "counterexample" : "nearest"] =
        Document(witness_fields(*finding.counterexample))
            .as_detail(!with_radius && !of_hulls && !is_broken);
  }
  return fields;
}

}  // namespace

Document some_boxes(std::size_t count, const std::function<Box(std::size_t)>& box) {
  const auto copied = [](const Vector& values) {
    return std::vector<Document>(values.begin(), values.end());
  };
  std::vector<Document> boxes;
  for (const std::uint32_t k : evenly_spaced(run_of_rows(count), 16)) {
    const Box own = box(k);
    boxes.emplace_back(std::vector<Document>{copied(own.least), copied(own.most)});
  }
  return boxes;
}

Fields witness_fields(const Witness& witness) {
  const auto is_float32 = [](const Rational& x) { return is_representable(x, Precision::float32); };
  Fields fields = {{"input", each(witness.input)},
                   {"output", each(witness.output)},
                   {"float32", std::ranges::all_of(witness.input, is_float32)},
                   {"float_run", witness.in_floats}};
  if (witness.scores) fields["scores"] = each(*witness.scores);
  return fields;
}

Fields answer_of(const VerifyJob& /*job*/, const VerifyResult& result) {
  const std::vector<Query>& queries = result.property.queries;
  const Document boxes = some_boxes(queries.size(), [&](std::size_t k) { return queries[k].box; });
  Fields answer =
      about(result) | about(*result.network) |
      Fields{{"verdict", result.verdict()},     {"regions", queries.size()},
             {"regions_proved", result.proved}, {"share_proved", share_of(result.share_proved)},
             {"leaves", result.leaves},         {"precision", covered_runs(result.precision)}} |
      details(
          {{"cause", result.holds ? "" : result.expectations.at(0).detail}, {"some_boxes", boxes}});
  if (result.counterexample) answer["counterexample"] = witness_fields(*result.counterexample);
  return answer;
}

Fields answer_of(const RobustJob& job, const RobustResult& result) {
  const auto entry = [&result, radius = job.radius, hulls = job.hulls](const RobustFinding& own) {
    return robustness_fields(result.points, own, radius, hulls);
  };
  const auto [least, most] = result.certified_accuracy();
  Fields answer = about(result) | about(Counts(result.points, result.labelled), result.points) |
                  about(*result.network) |
                  Fields{{"results", each(result.findings, entry)},
                         {"certified_accuracy", Document(bounds(least, most)).as_detail(job.hulls)},
                         {"precision", Document(covered_runs(result.precision)).as_detail()}};
  using enum Robustness;
  for (const Robustness verdict : {robust, broken, misclassified, undecided})
    answer[name_of(verdict)] = result.count(verdict);
  if (!job.tolerance) add_matching(answer, result.points, result.matching);
  return answer;
}

}  // namespace hullproof
