#pragma once

#include "hullproof/exact/json_values.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RegionProof, grid, pieces, branches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Witness, input, output, met_case, hull_weights, in_floats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unsettled, within_rounding, out_of_memory, undefined)

}  // namespace hullproof
