// Replays a proof about a region. It splits the region into branches, tightens bounds in each, and
// closes every case in every branch.
#pragma once

#include "grid.hpp"
#include "step.hpp"

namespace hullproof_check {

/// Rejects unless the pieces show that no input of the region meets a case. Without a grid, all is
/// in fractions.
void replay_proof(const Problem& problem, const std::optional<Grid>& grid,
                  const std::vector<std::string_view>& pieces);

/// From a claim's `grid`, for the network's own nodes.
std::optional<Grid> read_grid(const Object& claim, const Graph& graph, Grids& known);

}  // namespace hullproof_check
