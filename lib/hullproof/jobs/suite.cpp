#include "hullproof/jobs/suite.hpp"

#include <nlohmann/json.hpp>

#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/io/points/table_writer.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/testing/solvers/answer_text.hpp"
#include "hullproof/testing/solvers/suite.hpp"

namespace hullproof {

SolvedInstance solved_instance(std::string name, Points points, const Control& control) {
  Finding truth = true_finding(points, control.budget);
  Certificate certificate = certify(points, {truth});
  certificate.check();
  Steps(control.inner(control.budget)).proved_in_lean(certificate);
  return {std::move(name), std::move(points), std::move(truth), std::move(certificate)};
}

std::map<std::string, std::string> files_of(const std::vector<SolvedInstance>& instances) {
  std::map<std::string, std::string> files;
  for (const SolvedInstance& instance : instances) {
    files[instance.name + ".csv"] = csv_text(instance.points);
    files[instance.name + ".json"] = instance.certificate.document().dump(0) + '\n';
  }
  return files;
}

SuiteResult run_job(const SuiteJob& job, const Control& control) {
  const Steps steps(control);
  SuiteResult result;
  result.checker = control.checker();
  for (auto& [name, points] : solver_suite(job.precision, job.count, control.budget.seed)) {
    result.instances.push_back(solved_instance(name, std::move(points), control));
    result.answers += name + ' ' + answer_text(result.instances.back().truth) + '\n';
  }
  result.files = files_of(result.instances);
  result.files["answers.txt"] = result.answers;
  return result;
}

}  // namespace hullproof
