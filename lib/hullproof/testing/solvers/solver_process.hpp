#pragma once

#include "hullproof/exact/precision.hpp"
#include "hullproof/testing/solvers/judgement.hpp"
#include "hullproof/testing/solvers/shell_command.hpp"
#include "hullproof/testing/solvers/tested_program.hpp"

namespace hullproof {

/// A user's solver. As a shell command, it is given the path of a CSV file, and prints its answer
/// as its last line.
class SolverProcess {
 public:
  SolverProcess(const TestedProgram& program, double seconds, Precision precision, Budget budget);

  /// `path` is that of the points' file, if they have one. Throws InputError if the command cannot
  /// be run at all, and OutOfTime when the budget ends.
  SolverAnswer solve(const Points& points, const std::optional<std::string>& path = {}) const;

 private:
  FunctionReply reply(const Points& points, const std::optional<std::string>& path) const;

  /// One of these two.
  TestedFunction function_;
  std::optional<ShellCommand> command_;
  double seconds_;
  Precision precision_;
  Budget budget_;
};

}  // namespace hullproof
