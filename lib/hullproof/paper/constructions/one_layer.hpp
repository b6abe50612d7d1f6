// The paper leaves open whether one hidden layer can separate any disjoint sets. If they are
// finite, it can.
#pragma once

#include "hullproof/paper/cascade/proof.hpp"

namespace hullproof {

/// Theorem 2 or 5 where one applies. Otherwise a proof with no theorem, whose layer projects on one
/// direction and has a ramp at each change of label. Throws InputError if that is too many.
Proof prove_with_one_layer(const Points& points, double effort = 1, const Budget& budget = {});

/// For a network of such ramps: the points between one ramp and the next, on whose hull it is
/// constant.
std::vector<Part> parts_between_ramps(const Network& ramps, const Points& points);

}  // namespace hullproof
