// Claims about other people's networks.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/distances/audit/audit.hpp"
#include "hullproof/distances/points/point_audit.hpp"
#include "hullproof/paper/orthogonal/orthogonal_repair.hpp"

namespace hullproof {

Certificate certify(const Graph& graph, const Audit& audit);
Certificate certify(const Repair& repair);
/// It needs the points in the certificate of an audit.
void add_radii(Certificate& certificate, const Vector& radii);

/// If the certificate's graph has doubts: how far they can move a value, at inputs of at most this
/// magnitude. It returns that bound, or 0.
Rational add_drift(Certificate& certificate, const Graph& graph, const Rational& size);

/// The network gives these outputs at the points.
nlohmann::json values_claim(const Coordinates& outputs, const Rational& within = 0);

}  // namespace hullproof
