#pragma once

#include <filesystem>
#include <string>

#include "hullproof/exact/precision.hpp"
#include "hullproof/solvers/judgement.hpp"

namespace hullproof {

/// A user's solver: a shell command that is given the path of a CSV file, and prints its answer as
/// its last line.
class SolverProcess {
 public:
  SolverProcess(const std::string& command, double seconds, Precision precision, Budget budget);
  SolverProcess(const SolverProcess&) = delete;
  ~SolverProcess();

  /// Throws InputError if the command cannot be run at all, and OutOfTime when the budget ends.
  SolverAnswer solve(const std::string& path) const;
  SolverAnswer solve(const Points& points) const;

 private:
  /// The status that waitpid gives, or nothing if the solver took too long.
  std::optional<int> run(const std::string& path) const;

  std::string script_;
  double seconds_;
  Precision precision_;
  Budget budget_;
  std::filesystem::path scratch_;
};

}  // namespace hullproof
