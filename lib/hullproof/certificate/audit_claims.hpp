// Claims about other people's networks.
#pragma once

#include "hullproof/audit/audit.hpp"
#include "hullproof/audit/graph_audit.hpp"
#include "hullproof/audit/orthogonal_repair.hpp"
#include "hullproof/audit/point_audit.hpp"
#include "hullproof/certificate/certificate.hpp"

namespace hullproof {

Certificate certify(const Network& network, const Audit& audit);
Certificate certify(const Graph& graph, const GraphAudit& audit);
Certificate certify(const Repair& repair);
/// These two need the points in the certificate of an audit.
void add_radii(Certificate& certificate, const Vector& radii);
void add_depth_findings(Certificate& certificate, const Points& points,
                        const DepthFindings& depths);

/// The network gives these outputs at the points.
nlohmann::json values_claim(const Coordinates& outputs);
Certificate certify_values(const Network& network, const Points& points,
                           const Coordinates& outputs);

}  // namespace hullproof
