#pragma once

#include "hullproof/testing/hunt/family.hpp"

namespace hullproof {

/// Replaces the instance by simpler ones of the family for as long as one still `fails`: fewer
/// points, dimensions and units, then numbers nearer to 0. It stays valid if `fails` throws.
void shrink(const Family& family, GridInstance& instance,
            const std::function<bool(const GridInstance&)>& fails);

}  // namespace hullproof
