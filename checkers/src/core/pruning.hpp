#pragma once

#include "graph.hpp"

namespace hullproof_check {

/// The same function, without most units on which no output depends. A graph with a convolution is
/// left as it is.
Graph without_unread_units(const Graph& graph);

}  // namespace hullproof_check
