#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "run_options.hpp"

namespace hullproof::cli {

/// --export, for a command that builds a network.
struct ExportOption {
  std::optional<std::string> path;
  std::optional<std::string> precision;

  void declare(Command& command);
  /// Does nothing without --export. With `points`, the file names their classes and the answer says
  /// whether a float run must classify them. If no precision holds the weights, nothing is written
  /// and the result is Exit::bad_input, for the command to return once its certificate is saved.
  Exit write(const Network& network, const Points* points, Answer& answer) const;
};

}  // namespace hullproof::cli
