// A property that declares float tensors is about float runs alone, so an input that breaks it in
// real arithmetic is no counterexample until a run is known to break it too.
#pragma once

#include "hullproof/jobs/property_source.hpp"
#include "hullproof/regions/outcome.hpp"

namespace hullproof {

/// The witness itself, if it is that of a run, or if rounding cannot save the property there. Else
/// that of the run in order, if this meets the case. Else nothing.
std::optional<Witness> typed_witness(const StoredGraph& stored, const PosedProperty& property,
                                     bool scores, std::size_t query, Witness witness);

}  // namespace hullproof
