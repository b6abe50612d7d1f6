// The `packed` form of a certificate's points (docs/certificate.md).
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "hullproof/model/coordinates.hpp"

namespace hullproof {

/// Nothing unless the points are dense and so many that rows of text would cost more than a search,
/// and their numerators are short.
std::optional<nlohmann::json> pack_points(const Coordinates& points);
/// Of a certificate that the checker has accepted.
Coordinates unpack_points(const nlohmann::json& packed, std::size_t dimensions);

}  // namespace hullproof
