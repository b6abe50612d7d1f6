#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>

namespace hullproof {

/// JSON in which a number with a point or an exponent becomes a string, as it was typed.
/// Throws InputError, also for a repeated key and for deep nesting.
nlohmann::json parse_exact_json(std::string_view text);

/// Throws InputError unless `what` is an object with only these keys, and has the first `required`.
void require_keys(const nlohmann::json& object, std::string_view what,
                  const std::vector<std::string_view>& keys, std::size_t required);

}  // namespace hullproof
