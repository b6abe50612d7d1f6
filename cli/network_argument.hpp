#pragma once

#include <string>

#include "command.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "run_options.hpp"

namespace hullproof::cli {

/// The positional NET.
struct NetworkArgument {
  std::string path;

  void declare(Command& command);
  /// Notices go to standard error.
  StoredNetwork read(Reading reading = Reading::function) const;
};

/// Answer::count, with no classes where there are no labels.
void count_inputs(const Inputs& inputs, Answer& answer);
/// The class of an output, or else its index from 0.
std::string output_name(const StoredNetwork& stored, std::size_t output);

}  // namespace hullproof::cli
