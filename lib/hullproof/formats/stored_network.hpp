// A network as a file holds it (docs/networks.md).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hullproof/model/box.hpp"
#include "hullproof/model/network.hpp"
#include "hullproof/rounding/float_program.hpp"

namespace hullproof {

constexpr std::size_t max_weights = 20'000'000;
constexpr std::size_t max_layers = 1000;

struct StoredNetwork {
  Network network;
  /// One an output, or none.
  std::vector<std::string> class_names;
  /// A .nnet file clips its inputs to this box, which `network` does not do itself.
  std::optional<Box> input_box;
  /// Where the network differs from what the file computes.
  std::vector<std::string> notices;
  /// Only if the reader is asked for it.
  std::optional<FloatProgram> program;
};

/// Whether a reader also records how a float program would compute the network.
enum class Reading { function, with_program };

}  // namespace hullproof
