// The choices of a property as nodes after a network, so that a search splits them as it splits a
// max pool. A case is the largest of its left sides, and a choice the least of its cases.
#pragma once

#include "hullproof/model/folding.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

/// The graph's outputs, and after them the number of each choice. No run rounds the new nodes.
SteppedGraph with_choices(SteppedGraph stepped, std::span<const Choice> choices);

}  // namespace hullproof
