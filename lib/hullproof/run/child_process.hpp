// Runs another program, which does not outlive this one.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace hullproof {

struct ProgramOutput {
  /// As waitpid gives it.
  int status = 0;
  std::string text;
};

/// `command` starts with the program's path. Its standard input is a nameless file with the bytes
/// that `input` hands on. Ctrl-C does not reach it: `poll` is called while it runs, and may throw
/// to end it. Throws std::system_error.
ProgramOutput output_of(
    const std::vector<std::string>& command,
    const std::function<void(const std::function<void(std::string_view)>&)>& input,
    const std::function<void()>& poll);

}  // namespace hullproof
