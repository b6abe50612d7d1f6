// Are a verifier's answers right? See docs/testing-verifiers.md.
#pragma once

#include "hullproof/jobs/job.hpp"
#include "hullproof/testing/solvers/tested_program.hpp"

namespace hullproof {

struct VerifierJudgeJob {
  /// It holds instances.csv.
  std::string folder;
  /// One of the two: the path of a folder of results or of a table of verdicts, or a verifier.
  std::optional<std::string> answers = {};
  std::optional<TestedProgram> verifier = {};
  /// The floats that a counterexample's decimals stand for, unless the property declares them.
  Precision precision = Precision::float32;
  /// For one call of the verifier; by default the instance's own limit, or else 60.
  std::optional<double> verifier_seconds = {};
};

/// It has an expectation for each instance, and no certificate of its own. No verdict is held
/// against a verifier unless the checker has accepted the certificate of the true one.
struct VerifierJudgeResult : Certified {
  std::vector<std::string> names;
};

VerifierJudgeResult run_job(const VerifierJudgeJob& job, const Control& control = {});

/// Whether the folder's instances.csv lists networks and properties.
bool holds_properties(const std::string& folder);
/// The files that the job reads. Throws InputError.
std::vector<std::string> files_read_by(const VerifierJudgeJob& job);

}  // namespace hullproof
