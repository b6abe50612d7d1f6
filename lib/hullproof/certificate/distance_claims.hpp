// Claims about what layers do to distances.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/paper/cascade/proof.hpp"
#include "hullproof/paper/orthogonal/orthogonal_cascade.hpp"

namespace hullproof {

/// The certificate has the points and the network.
void add_distances(Certificate& certificate, const Points& points, const Distances& distances);

/// The pair's ratio is a lower bound at that depth, which is all that a claim can say of
/// enclosures.
void add_least_ratio(Certificate& certificate, const Points& points, const PairRatio& pair,
                     std::size_t depth);

/// Theorem 11. The structure, if there is one, says why fewer layers were not enough.
Certificate certify(const Points& points, const OrthogonalCascade& cascade,
                    const Structure& structure = {});

}  // namespace hullproof
