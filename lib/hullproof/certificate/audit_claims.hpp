// Claims about other people's networks.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/distances/audit/audit.hpp"
#include "hullproof/distances/points/point_audit.hpp"
#include "hullproof/paper/orthogonal/orthogonal_repair.hpp"

namespace hullproof {

nlohmann::json gram_claim(std::size_t layer, const Rational& penalty);
/// These two are about the depths from `from` to `to`. With the key "least", the pair's ratio is a
/// lower bound.
nlohmann::json distance_claim(std::size_t from, std::size_t to, const DistanceBounds& bounds);
nlohmann::json pair_claim(std::size_t from, std::size_t to, const InputPair& pair,
                          const char* key = "ratio");

Certificate certify(const Graph& graph, const Audit& audit);
Certificate certify(const Repair& repair);
/// Proves a Lipschitz bound of the graph, which the certificate must hold, for its listed weights.
/// It returns that bound, or nothing and adds no claim if some node has none. A budget that ends
/// makes the bound weaker.
std::optional<Rational> add_lipschitz_claims(Certificate& certificate, const Graph& graph,
                                             const Budget& budget);
/// It needs the points, and a Lipschitz bound, in the certificate.
void add_radii(Certificate& certificate, const Vector& radii);

/// If the certificate's graph has doubts: how far they can move a value, at inputs of at most this
/// magnitude. It returns that bound, or 0.
Rational add_drift(Certificate& certificate, const Graph& graph, const Rational& size);

/// The network gives these outputs at the points.
nlohmann::json values_claim(const Coordinates& outputs, const Rational& within = 0);

}  // namespace hullproof
