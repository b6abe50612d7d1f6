// Is a verifier's counterexample one?
#pragma once

#include "hullproof/exact/precision.hpp"
#include "hullproof/model/graph.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

/// Nothing if the input lies in a region of the property and meets one of its cases, in real
/// arithmetic, either as typed or rounded to the precision. Otherwise by how much it fails, as in
/// "has X_0 outside the region by 1e-9".
std::optional<std::string> flaw_of_counterexample(const Graph& graph, const Property& property,
                                                  const Vector& typed, Precision precision);

}  // namespace hullproof
