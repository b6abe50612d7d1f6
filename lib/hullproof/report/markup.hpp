// The report's plain text may hold Unicode's isolates, around a name that is written from right to
// left. They keep such a name from changing places with its neighbours.
#pragma once

#include <string>
#include <string_view>

namespace hullproof {

constexpr std::string_view isolate_start = "\xE2\x81\xA8";
constexpr std::string_view isolate_end = "\xE2\x81\xA9";

/// A user's text as plain text of the report: nothing in it is invisible, and it is isolated if it
/// needs to be.
std::string isolated(std::string_view text);
/// Plain text as the content of an HTML or XML element, or of a quoted attribute.
std::string escaped(std::string_view text);

}  // namespace hullproof
