// Reads a network from ONNX, .nnet, hand-typed JSON or a certificate (docs/networks.md).
#pragma once

#include <filesystem>

#include "hullproof/formats/input_file.hpp"
#include "hullproof/formats/points_file.hpp"
#include "hullproof/formats/stored_network.hpp"

namespace hullproof {

/// `path` may be "-", for standard input. Throws InputError, or Rejected for a false certificate.
StoredNetwork read_network(const std::string& path, Reading reading = Reading::function);
/// From a file that is in memory; ONNX external data must lie within `folder`.
StoredNetwork read_network(InputFile& file, const std::filesystem::path& folder, Reading reading);

/// The points of a file as the network receives them: clipped, if it has an input box.
Inputs read_inputs_for(const StoredNetwork& stored, const std::string& path,
                       const ReadOptions& options = {});

}  // namespace hullproof
