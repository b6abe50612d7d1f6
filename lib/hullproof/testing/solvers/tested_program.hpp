// What the judge asks for answers.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace hullproof {

struct FunctionReply {
  /// The answer as a command would write it, or else what went wrong.
  std::string text;
  bool has_failed = false;
};

/// A solver's gets the instance as CSV. A verifier's gets the paths of the network and of the
/// property, and the seconds. Nothing can stop it when it is late.
using TestedFunction = std::function<FunctionReply(const std::vector<std::string>&)>;
/// The other choice is a shell command.
using TestedProgram = std::variant<std::string, TestedFunction>;

}  // namespace hullproof
