#pragma once

#include <filesystem>

#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

/// With each weight at its exact stored value. External data must lie within `folder`. `path` is
/// that of the file, if it can be opened again. Both throw InputError.
StoredGraph read_onnx_graph(std::string_view bytes, const std::filesystem::path& folder,
                            const std::string& path = {});
/// The ONNX file of this network, read in another way.
StoredGraph read_again(const StoredGraph& stored, const ModelReading& reading);

/// For a network whose file has a last activation. The graph goes on through that, and gives the
/// scores and then the activation's value for each class.
StoredGraph with_scores_and_activation(const StoredGraph& stored);
/// The same without the scores, for float runs in which the activation errs as in ModelReading.
StoredGraph with_activation(const StoredGraph& stored, std::size_t ulps);

}  // namespace hullproof
