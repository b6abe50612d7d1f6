#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"

namespace hullproof::cli {

/// One thing that a command was asked to confirm.
struct Expectation {
  enum class Outcome { met, failed, undecided };

  std::string name;
  Outcome outcome;
  std::string detail;
};

/// From an answer that may not be known.
inline Expectation::Outcome outcome_of(std::optional<bool> holds) {
  using enum Expectation::Outcome;
  return !holds ? undecided : *holds ? met : failed;
}

/// --junit, for a command that passes or fails.
struct JunitOption {
  std::optional<std::string> path;

  void declare(Command& command);
  /// Writes the report if it was asked for, with one test an expectation. A failure outranks an
  /// undecided expectation in the exit status.
  Exit conclude(const std::string& suite, const std::vector<Expectation>& expectations) const;
};

}  // namespace hullproof::cli
