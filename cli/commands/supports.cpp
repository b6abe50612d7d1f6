// What VNN-LIB 2.0 lets another program ask of a verifier (docs/competition.md).
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "command.hpp"
#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::cli {
namespace {

struct Capability {
  const char* option;
  const char* help;
  /// Empty for the one answer that the reader has to give.
  std::string lines;
};

std::vector<Capability> capabilities() {
  return {
      {"--onnx-opset-versions", "The least and the greatest version of ONNX's operators", "1\n23"},
      {"--onnx-element-types", "The types for which answers are sound", "real\nfloat32\nfloat64"},
      {"--onnx-operators", "The types of the nodes that are read", ""},
      {"--vnnlib-versions", "The least and the greatest version of VNN-LIB", "1.0\n2.0"},
      {"--hidden-node-theories", "Whether a query may speak of hidden values", "NH\nH"},
      {"--multiple-input-output-theories", "Whether a network may have several inputs and outputs",
       "SIO\nMIO"},
      {"--multiple-network-theories", "Whether a query may have several networks",
       "SNET\nMENET\nMINET\nMNET"},
      {"--multiple-node-comparison-theories", "Whether one comparison may speak of several tensors",
       "SNC\nMNC"},
      {"--arithmetic-complexity-theories", "The arithmetic of a query: at most linear",
       "BND\nOUTC\nLIN"},
      {"--optimised-disjunctive-reasoning", "Whether an `or` can stay as it is", "true"},
      {"--serialise-assignments", "Whether verify has that option", "true"}};
}

struct SupportsCommand {
  std::vector<std::string> answers;

  void declare(Command& command) {
    for (const Capability& own : capabilities())
      command.on_flag(
          own.option, [this, own] { answers.push_back(own.lines); }, own.help);
  }

  Exit operator()() const {
    if (answers.size() != 1)
      throw InputError("ask about one capability; `hullproof supports --help` lists them");
    if (answers[0].empty()) {
      fmt::print("{}\n", fmt::join(tracing::operator_types(), "\n"));
    } else {
      fmt::print("{}\n", answers[0]);
    }
    return Exit::answered;
  }
};

const Registration supports_command("supports", "Say which queries and networks verify takes",
                                    declare<SupportsCommand>);

}  // namespace
}  // namespace hullproof::cli
