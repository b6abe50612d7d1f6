#pragma once

#include <filesystem>

#include "hullproof/formats/stored_network.hpp"

namespace hullproof {

/// A dense network, with each weight at its exact stored value. External data must lie within
/// `folder`. Throws InputError.
StoredNetwork read_onnx(std::string_view bytes, const std::filesystem::path& folder,
                        Reading reading);

}  // namespace hullproof
