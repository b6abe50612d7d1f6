// Reads a network from ONNX, .nnet, hand-typed JSON or a certificate (docs/networks.md).
#pragma once

#include <filesystem>

#include "hullproof/formats/input_file.hpp"
#include "hullproof/formats/points_file.hpp"
#include "hullproof/formats/stored_graph.hpp"

namespace hullproof {

/// `path` may be "-", for standard input. Throws InputError, or Rejected for a false certificate.
StoredGraph read_graph(const std::string& path);
/// From a file that is in memory; ONNX external data must lie within `folder`.
StoredGraph read_graph(InputFile& file, const std::filesystem::path& folder);

/// The same for a chain of dense layers. Any other network is an InputError.
StoredNetwork read_network(const std::string& path, Reading reading = Reading::function);
StoredNetwork read_network(InputFile& file, const std::filesystem::path& folder, Reading reading);

/// The points of a file as the network receives them: clipped, if it has an input box.
Inputs read_inputs_for(const StoredNetwork& stored, const std::string& path,
                       const ReadOptions& options = {});

}  // namespace hullproof
