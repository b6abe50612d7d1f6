#include "hullproof/jobs/separate.hpp"

#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/formats/names.hpp"
#include "hullproof/jobs/steps.hpp"

namespace hullproof {
namespace {

Outcome outcome_of(const SeparateJob& job, const Finding& finding) {
  if (!finding.separable() && !finding.overlapping()) return Outcome::undecided;
  if (job.expect_separable == finding.overlapping()) return Outcome::failed;
  return job.margin && !has_exact_margin(finding) ? Outcome::undecided : Outcome::met;
}

}  // namespace

SeparateResult run_job(const SeparateJob& job, const Control& control) {
  Steps steps(control);
  auto [counts, points, classes] =
      steps.choose(steps.points(job.data), job.classes, job.one_vs_rest);
  const std::vector<Question> questions = questions_about(points, classes, job.one_vs_rest);
  const Budget budget = steps.search(seconds_to_finish(points, points.classes()));
  std::vector<Finding> findings = separate_classes(points, questions, job.margin, budget);

  const std::vector<std::string> names = printable(points.class_names());
  std::vector<Expectation> expectations;
  expectations.reserve(findings.size());
  for (const Finding& finding : findings) {
    const auto& [first, second] = finding.question;
    expectations.push_back({names[first] + " and " + (second ? names[*second] : "the rest"),
                            outcome_of(job, finding), finding.verdict()});
  }
  return {steps.certified(certify(points, findings), std::move(expectations)), counts,
          std::move(points), std::move(findings)};
}

}  // namespace hullproof
