// The arguments that name a job's inputs.
#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "hullproof/jobs/job.hpp"

namespace hullproof::cli {

/// A file of points, and the options that say how to read it.
class DataOptions {
 public:
  /// The positional DATA, and the options.
  void declare(Command& command);
  /// The same for a file that may be left out. `usage` ends in "--data FILE".
  void declare_optional(Command& command, const std::string& usage, const std::string& help);

  DataSource source() const;
  std::optional<DataSource> optional_source() const;

 private:
  void declare_reading(Command& command);

  std::string path_;
  std::optional<std::string> optional_path_;
  ReadOptions options_;
  std::optional<std::string> as_;
  std::optional<std::string> header_;
  std::optional<std::string> comments_;
  std::optional<std::string> divide_;
};

/// The positional NET.
void declare_network(Command& command, std::string& path);

/// The classes that `decompose` and `prove` keep, and how hard they look for few parts.
struct PartOptions {
  std::vector<std::string> classes;
  std::optional<std::uint64_t> effort;

  void declare(Command& command);
};

}  // namespace hullproof::cli
