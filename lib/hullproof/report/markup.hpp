#pragma once

#include <string>
#include <string_view>

namespace hullproof {

/// Any text as the content of an HTML or XML element, or of a quoted attribute.
std::string escaped(std::string_view text);
/// At most `letters` characters of UTF-8, with an ellipsis if more were there.
std::string shortened(std::string_view text, std::size_t letters);

}  // namespace hullproof
