// Certificates of the essay's constructions.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/paper/constructions/indicators.hpp"
#include "hullproof/paper/constructions/truth_table.hpp"
#include "hullproof/paper/constructions/weaknesses.hpp"

namespace hullproof {

Certificate certify(const Points& points, std::uint32_t label, const Indicator& indicator);
Certificate certify(const Circuit& circuit);
Certificate certify(const Network& network, const Ray& ray);
/// The pair's point is one of `points`.
Certificate certify(const Network& network, const Points& points, const AdversarialPair& pair);

}  // namespace hullproof
