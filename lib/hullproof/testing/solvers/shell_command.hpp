// A user's shell command, run in a process group of its own.
#pragma once

#include <filesystem>
#include <vector>

#include "hullproof/run/budget.hpp"

namespace hullproof {

class ShellCommand {
 public:
  struct Ending {
    /// Why it did not exit with 0, as in "died of signal 11".
    std::optional<std::string> failure = {};
    bool too_slow = false;
  };

  /// Up to nine placeholders, such as "{}", stand for the values of a run.
  ShellCommand(const std::string& command, const std::vector<std::string>& placeholders,
               Budget budget);
  ShellCommand(const ShellCommand&) = delete;
  ~ShellCommand();

  /// Throws InputError if the command cannot be run at all, and OutOfTime when the budget ends.
  Ending run(const std::vector<std::string>& values, double seconds) const;

  /// A folder that lives as long as this does.
  const std::filesystem::path& scratch() const { return scratch_; }
  /// The file of what the last run has printed.
  std::filesystem::path output() const { return scratch_ / "out"; }

 private:
  /// The status that waitpid gives, or nothing if the command took too long.
  std::optional<int> wait_status(const std::vector<std::string>& values, double seconds) const;

  std::string script_;
  Budget budget_;
  std::filesystem::path scratch_;
};

/// The last that is not blank.
std::string last_line_of(const std::filesystem::path& path);

}  // namespace hullproof
