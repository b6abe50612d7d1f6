// Proofs that a cascade is right on the whole hull of a part (docs/region-proofs.md), with no
// search: the ranges of the first layer's units on the hull decide it by interval arithmetic.
#pragma once

#include <optional>
#include <string>

#include "hullproof/model/network.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/paper/decomposition/decomposition.hpp"

namespace hullproof {

/// For each part, the tokens which show that the output of its class is the largest within `radius`
/// of its hull, or nothing where intervals do not show it. The network has `relu` or
/// `bidirectional` layers, or none, and then a linear one. Throws OutOfTime.
std::vector<std::optional<std::string>> hull_tokens(const Network& network, const Points& points,
                                                    const std::vector<Part>& parts,
                                                    const Rational& radius, Norm norm,
                                                    const Budget& budget);

/// The finest grid that holds every bound of such a proof; nothing if that is too coarse to try.
std::optional<int> hull_grid(const Network& network, const Points& points, const Rational& radius);

}  // namespace hullproof
