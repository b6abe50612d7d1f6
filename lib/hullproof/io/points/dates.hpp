// Dates in a table that is read for a regression.
#pragma once

#include <optional>
#include <string_view>

namespace hullproof {

/// Whether it starts as a date in any order of day, month and year: 31.12.2024, 2024/12/31 10:00.
bool looks_like_date(std::string_view text);

/// The days from 1970-01-01 to a date such as 2024-12-31, the one form whose order is not in doubt.
std::optional<int> days_of_date(std::string_view text);

}  // namespace hullproof
