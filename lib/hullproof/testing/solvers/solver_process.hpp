#pragma once

#include <string>

#include "hullproof/exact/precision.hpp"
#include "hullproof/testing/solvers/judgement.hpp"
#include "hullproof/testing/solvers/shell_command.hpp"

namespace hullproof {

/// A user's solver: a shell command that is given the path of a CSV file, and prints its answer as
/// its last line.
class SolverProcess {
 public:
  SolverProcess(const std::string& command, double seconds, Precision precision, Budget budget);

  /// Throws InputError if the command cannot be run at all, and OutOfTime when the budget ends.
  SolverAnswer solve(const std::string& path) const;
  SolverAnswer solve(const Points& points) const;

 private:
  ShellCommand command_;
  double seconds_;
  Precision precision_;
};

}  // namespace hullproof
