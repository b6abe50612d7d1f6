// Takes over what an earlier run has left in its certificate. Nothing is trusted: a proof that is
// taken over is checked with the rest.
#pragma once

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/regions/neighbourhood.hpp"

namespace hullproof {

/// These two throw InputError if the certificate is about another question. The first gives an
/// outcome for each query.
std::vector<RegionOutcome> resumed_queries(const std::string& path, const RegionSearch& search,
                                           const std::vector<Query>& queries);
/// `subject` has the points and the graph.
void resume_neighbourhoods(const std::string& path, const Certificate& subject,
                           const Neighbourhoods& how, std::span<Neighbourhood> all);

}  // namespace hullproof
