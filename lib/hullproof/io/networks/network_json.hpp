// Networks typed by hand (docs/networks.md).
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

/// From what parse_exact_json gives. Throws InputError.
StoredGraph read_network_json(const nlohmann::json& document);

}  // namespace hullproof
