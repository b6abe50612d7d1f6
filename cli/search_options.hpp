#pragma once

#include "data_options.hpp"
#include "run_options.hpp"

namespace hullproof::cli {

/// The points that `decompose` and `prove` work on, and how hard they look for few parts.
struct SearchOptions {
  DataOptions data;
  std::vector<std::string> classes;
  std::optional<std::uint64_t> effort;

  void declare(Command& command) {
    data.declare(command);
    command.option("--classes A,B", classes, "Keep these classes only");
    command.option("--effort N", effort, 0, 1000,
                   "Look N times as long for fewer parts (default: 1; 0 takes the first DCHD)");
  }

  /// The answer counts the whole file.
  Points read(Answer& answer) const {
    Points points = data.read();
    answer.count(points);
    return of_classes(std::move(points), classes);
  }
};

}  // namespace hullproof::cli
