#pragma once

#include <filesystem>

#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

/// With each weight at its exact stored value. External data must lie within `folder`.
/// Throws InputError.
StoredGraph read_onnx_graph(std::string_view bytes, const std::filesystem::path& folder);

}  // namespace hullproof
