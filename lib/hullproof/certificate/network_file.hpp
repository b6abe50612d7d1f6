// Reads a network from ONNX, .nnet, hand-typed JSON or a certificate (docs/networks.md).
#pragma once

#include <filesystem>

#include "hullproof/io/input_file.hpp"
#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

/// `path` may be "-", for standard input. Throws InputError, or Rejected for a false certificate.
StoredGraph read_graph(const std::string& path);
/// From a file that is in memory; ONNX external data must lie within `folder`. `path` is the
/// file's, if it can be opened again.
StoredGraph read_graph(InputFile& file, const std::filesystem::path& folder,
                       const std::string& path = {});

}  // namespace hullproof
