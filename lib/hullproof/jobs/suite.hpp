// Hard instances of separability for a solver, with certified answers.
#pragma once

#include <map>

#include "hullproof/hulls/class_questions.hpp"
#include "hullproof/jobs/job.hpp"

namespace hullproof {

/// The budget's seed picks the instances.
struct SuiteJob {
  Precision precision = Precision::float64;
  /// Instances of each family.
  std::size_t count = 3;
};

/// Two classes, and the answer that the checker has accepted.
struct SolvedInstance {
  std::string name;
  Points points;
  Finding truth;
  Certificate certificate;
};

/// Of the control it takes the budget and the checker. Throws OutOfTime.
SolvedInstance solved_instance(std::string name, Points points, const Control& control = {});

/// The bytes of each instance's table and certificate, by the files' names.
std::map<std::string, std::string> files_of(const std::vector<SolvedInstance>& instances);

struct SuiteResult {
  std::vector<SolvedInstance> instances;
  /// The right answers, as the text of a file that the judge reads.
  std::string answers;
  /// The bytes of each file of the suite, by its name.
  std::map<std::string, std::string> files;
  Checker checker = Checker::cpp;
};

SuiteResult run_job(const SuiteJob& job, const Control& control = {});

}  // namespace hullproof
