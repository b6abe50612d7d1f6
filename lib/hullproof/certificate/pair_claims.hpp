// Claims about the pairs of inputs of a region (docs/pair-proofs.md).
#pragma once

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/regions/pairs/pair_finding.hpp"

namespace hullproof {

nlohmann::json all_pairs_claim(const Locus& locus, const ChangeRatio& ratio,
                               const PairProof& proof);
/// It shows that the ratio gets that far, so its bound is on the other side.
nlohmann::json one_pair_claim(const Locus& locus, const ChangeRatio& ratio,
                              const PairWitness& witness);
/// What either kind of claim is about, and its bound.
std::pair<ChangeRatio, Rational> decode_ratio(const nlohmann::json& claim);

}  // namespace hullproof
