// Format 2 has no node for the largest of some values, and spells one in rectifiers.
#pragma once

#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

/// The same function, with each Max, Min and pool as a certificate of that format has it.
StoredGraph in_rectifiers(const StoredGraph& stored);

}  // namespace hullproof
