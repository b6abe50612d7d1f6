#include "hullproof/jobs/separate.hpp"

#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/jobs/tasks.hpp"

namespace hullproof {
namespace {

Outcome outcome_of(const SeparateJob& job, const Evidence& finding) {
  if (!finding.separable() && !finding.overlapping()) return Outcome::undecided;
  if (job.expect_separable == finding.overlapping()) return Outcome::failed;
  if (finding.errors && finding.errors->stopped) return Outcome::undecided;
  return job.margin && !has_exact_margin(finding) ? Outcome::undecided : Outcome::met;
}

}  // namespace

SeparateResult run_job(const SeparateJob& job, const Control& control) {
  Steps steps(control);
  auto [counts, points, classes] =
      steps.choose(steps.points(job.data), job.classes, job.one_vs_rest);
  std::vector<Question> questions = questions_about(points, classes, job.one_vs_rest);
  const Budget budget = steps.search(seconds_to_finish(points, points.classes()));
  const Measures measures{job.margin, job.errors};
  ClassEvidence found =
      control.cluster
          ? weigh_classes(*control.cluster, points, std::move(questions), measures, budget)
          : weigh_classes(points, std::move(questions), measures, budget);

  const std::vector<std::string> names = printable(points.class_names());
  std::vector<Expectation> expectations;
  expectations.reserve(found.questions.size());
  for (std::size_t k = 0; k < found.questions.size(); ++k) {
    const auto& [first, second] = found.questions[k];
    const Evidence& finding = found.about(k);
    expectations.push_back({names[first] + " and " + (second ? names[*second] : "the rest"),
                            outcome_of(job, finding), finding.verdict()});
  }
  return {steps.certified(certify(points, found), std::move(expectations)), counts,
          std::move(points), std::move(found)};
}

}  // namespace hullproof
