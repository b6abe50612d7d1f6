// `verify` on all the instances of a list (docs/competition.md).
#pragma once

#include "run.hpp"

namespace hullproof::cli {

struct Benchmark {
  /// The paths of the list of instances, of the table of results, and of a folder.
  std::string list;
  std::string table;
  std::optional<std::string> certificates;
  /// In place of each instance's own limit.
  std::optional<double> seconds;
  /// Options for each instance: those that change what a verdict means, and the others.
  std::vector<std::string> question = {};
  std::vector<std::string> effort = {};
};

/// The file itself, or the list in a folder. Throws InputError if it is no list of instances.
std::string list_of_benchmark(const std::string& path);
Exit run_benchmark(Benchmark benchmark, Run& run);

}  // namespace hullproof::cli
