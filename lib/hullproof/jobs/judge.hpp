// Are a solver's answers right?
#pragma once

#include "hullproof/jobs/suite.hpp"
#include "hullproof/testing/solvers/judgement.hpp"
#include "hullproof/testing/solvers/tested_program.hpp"

namespace hullproof {

struct JudgeJob {
  std::string folder;
  /// One of the two: the path of a file of answers, or a solver to ask (docs/testing-solvers.md).
  std::optional<std::string> answers = {};
  std::optional<TestedProgram> solver = {};
  /// The floats that a hyperplane's decimals stand for.
  Precision precision = Precision::float64;
  /// For one call of the solver.
  double solver_seconds = 60;
  /// How many of the solver's failures to shrink.
  std::size_t shrink = 1;
};

struct Trial {
  std::string name;
  Judgement judgement = {Fault::no_answer, "was not reached in time"};
};

/// It has an expectation for each trial, and no certificate of its own. No verdict is held against
/// a solver unless the checker has accepted the certificate of the true one.
struct JudgeResult : Certified {
  std::vector<Trial> trials;
  /// Small instances on which the solver fails as in the trial of that name.
  std::vector<SolvedInstance> shrunk;
};

JudgeResult run_job(const JudgeJob& job, const Control& control = {});

/// The paths of a folder's instances, in the order of their names. Throws InputError.
std::vector<std::string> instance_paths(const std::string& folder);

}  // namespace hullproof
