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

  /// The placeholders, such as "{}", stand for the values of a run.
  ShellCommand(std::string command, std::vector<std::string> placeholders, Budget budget);
  ShellCommand(const ShellCommand&) = delete;
  ~ShellCommand();

  /// The first values, as many as `files`, are paths of the user's files. The others are numbers or
  /// paths in the scratch folder. Throws InputError if the command cannot be run at all, and
  /// OutOfTime when the budget ends.
  Ending run(const std::vector<std::string>& values, std::size_t files, double seconds) const;

  /// A folder that lives as long as this does.
  const std::filesystem::path& scratch() const { return scratch_; }
  /// The file of what the last run has printed.
  std::filesystem::path output() const { return scratch_ / "out"; }

 private:
  /// A path to the file's contents that means nothing to a shell and cannot be executed. Quotes
  /// would not do, since a command may hand its words on to another shell.
  std::string harmless(const std::string& path, std::size_t place) const;
  std::string script_for(std::vector<std::string> values, std::size_t files) const;
  /// The status that waitpid gives, or nothing if the command took too long.
  std::optional<int> wait_status(const std::string& script, double seconds) const;

  std::string command_;
  std::vector<std::string> placeholders_;
  Budget budget_;
  std::filesystem::path scratch_;
};

/// The last that is not blank.
std::string last_line_of(const std::filesystem::path& path);

}  // namespace hullproof
