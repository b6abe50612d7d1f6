// Claims about DCHDs, and about the cascades that are built on them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/paper/cascade/proof.hpp"
#include "hullproof/paper/decomposition/fewest_parts.hpp"

namespace hullproof {

nlohmann::json decomposition_claim(const Decomposition& decomposition, std::size_t depth = 0);
nlohmann::json theorem_claim(int number);

/// The structure's own DCHD comes last, so that a `theorem` claim is about that one.
void add_structure(Certificate& certificate, const Points& points, const Structure& structure);
void add_fewest_parts(Certificate& certificate, const Points& points, const FewestParts& fewest);

Certificate certify(const Points& points, const FewestParts& fewest);
Certificate certify(const Points& points, const Structure& structure);
Certificate certify(const Points& points, const Proof& proof);

}  // namespace hullproof
