#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace hullproof {

/// JSON in which a number with a point or an exponent becomes a string, as it was typed.
/// Throws InputError, also for a repeated key and for deep nesting.
nlohmann::json parse_exact_json(std::string_view text);

}  // namespace hullproof
