#pragma once

#include <nlohmann/json_fwd.hpp>

#include "hullproof/regression/logistic.hpp"

namespace hullproof {

nlohmann::json logistic_claim(const Divergence& found);

}  // namespace hullproof
