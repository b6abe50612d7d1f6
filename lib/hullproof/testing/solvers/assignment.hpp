// Reads the values that follow a verifier's `sat`.
#pragma once

#include <string_view>

#include "hullproof/model/property.hpp"

namespace hullproof {

/// The input as typed, from pairs as in VNN-LIB 1.0, or from tensors as in 2.0, which must be the
/// declared ones. Nothing if the text has no values, as the rest of a log. Throws InputError.
std::optional<Vector> assigned_input(std::string_view text,
                                     const std::optional<Declaration>& declared);

}  // namespace hullproof
