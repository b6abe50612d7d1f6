// Bounds on the float runs of a network with curves, staircases or products. Each point is a region
// of its own, with a proof that no run leaves the bounds.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/floats/error_bound.hpp"
#include "hullproof/regions/search.hpp"

namespace hullproof {

/// As bounded_outputs, with an `exact` of 24 digits. It adds the claims to the certificate, whose
/// graph must be the search's. In float64 the bounds may be tighter than the claims'. Throws
/// OutsideDomain.
std::vector<BoundedOutputs> enclose_outputs(const RegionSearch& search, const Coordinates& inputs,
                                            Caution caution, const Budget& budget,
                                            Certificate& certificate);

}  // namespace hullproof
