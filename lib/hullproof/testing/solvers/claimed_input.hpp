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

/// The property at one input alone, for a query of floats, in which that input and the ends of the
/// boxes are the nearest floats. It has no query if the input is outside the region.
Property property_at(Property property, const Vector& typed, Precision precision);

/// Whether the drift of irrational weights leaves it open if the input is a counterexample.
bool rests_on_doubts(const Graph& graph, const Property& property, const Vector& typed,
                     Precision precision);

}  // namespace hullproof
