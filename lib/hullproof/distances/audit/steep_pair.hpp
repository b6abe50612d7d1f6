#pragma once

#include <optional>

#include "hullproof/distances/audit/input_pair.hpp"
#include "hullproof/model/box.hpp"
#include "hullproof/model/graph.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

/// Two inputs, within the box if there is one, whose exact ratio is a lower bound on the square of
/// the Lipschitz constant. Nothing if no two inputs with different outputs were found.
std::optional<InputPair> steep_pair(const Graph& graph, const std::optional<Box>& box,
                                    const Budget& budget = {});

}  // namespace hullproof
