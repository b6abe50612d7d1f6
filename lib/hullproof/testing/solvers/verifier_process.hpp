#pragma once

#include "hullproof/testing/solvers/competition_files.hpp"
#include "hullproof/testing/solvers/shell_command.hpp"
#include "hullproof/testing/solvers/tested_program.hpp"

namespace hullproof {

/// A user's verifier, which is called as the competition calls one.
class VerifierProcess {
 public:
  VerifierProcess(const TestedProgram& program, const Budget& budget);

  /// Throws InputError if the command cannot be run at all, and OutOfTime when the budget ends.
  VerifierAnswer answer(const std::string& network, const std::string& property,
                        double seconds) const;

 private:
  /// One of these two.
  TestedFunction function_;
  std::optional<ShellCommand> command_;
  /// Else the command prints its result.
  bool writes_file_ = true;
};

/// The answer in a file. One that is missing or is no text gives a broken answer.
VerifierAnswer read_result(const std::string& path, bool is_log = false);

}  // namespace hullproof
