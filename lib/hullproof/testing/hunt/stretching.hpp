// What a specimen's layers do to the distances between all real inputs.
#pragma once

#include "hullproof/testing/hunt/quantities.hpp"

namespace hullproof {

// These keep their evidence in the specimen, which must have a network. They throw OutOfTime.

/// The square of the Lipschitz constant of the layers from `from` up to `to`, which are one of the
/// family's or all of them.
Enclosure squared_lipschitz(Specimen& specimen, std::size_t from, std::size_t to,
                            const Budget& budget);
/// At least that of the whole network, with its read-out if it has one.
Rational squared_lipschitz_upper(Specimen& specimen, const Budget& budget);
/// Of the family's layers together. Nothing if neither a proof nor a collision was found.
std::optional<bool> is_injective(Specimen& specimen, const Budget& budget);

}  // namespace hullproof
