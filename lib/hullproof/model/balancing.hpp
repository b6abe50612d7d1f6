// A proof on the grid has a fixed number of binary places, so it cannot multiply 10⁸ by 10⁻⁸, as a
// quotient of two large numbers does. Powers of two, which later nodes undo, bring both near 1.
#pragma once

#include "hullproof/model/graph.hpp"

namespace hullproof {

/// The same function. It goes by the values at one fixed input, so it depends on the graph alone.
Graph balanced(const Graph& graph);
/// It scales only values that no node rounds, so the float runs stay the same too.
Graph balanced_for_runs(const Graph& program);

}  // namespace hullproof
