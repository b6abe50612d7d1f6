// Claims about what layers do to distances.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/paper/cascade/proof.hpp"
#include "hullproof/paper/orthogonal/orthogonal_cascade.hpp"

namespace hullproof {

/// The certificate has the points and the network.
void add_distances(Certificate& certificate, const Points& points, const Distances& distances);

/// Theorem 11. The structure, if there is one, says why fewer layers were not enough.
Certificate certify(const Points& points, const OrthogonalCascade& cascade,
                    const Structure& structure = {});

}  // namespace hullproof
