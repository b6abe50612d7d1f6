// The points whose class a bound on the Lipschitz constant keeps, with no search.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/model/graph.hpp"

namespace hullproof {

/// For each point, whether the output of its class stays the largest within the Euclidean distance
/// `eps`. It adds the claims for that to the certificate, which holds the graph and the points.
/// `outputs` has the output of each class.
std::vector<bool> keep_classes_by_lipschitz(Certificate& certificate, const Graph& graph,
                                            const Points& points,
                                            std::span<const std::size_t> outputs,
                                            const Rational& eps, const Budget& budget);

}  // namespace hullproof
