// What the text formats share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hullproof {

/// Without blanks, tabs, CRs and no-break spaces at its ends.
std::string_view trimmed(std::string_view text);
/// ASCII letters in lower case.
std::string lower_case(std::string_view text);
/// Removes the first line from `text`, and returns it trimmed.
std::string_view take_line(std::string_view& text);
/// Removes the first run of characters other than blanks and tabs from `text`, and returns it.
std::string_view take_word(std::string_view& text);
/// Nothing unless the text is all digits, and fits.
std::optional<std::size_t> whole_number(std::string_view text);
/// A file's text for a message: shortened, in quotes, with control characters escaped.
std::string shown(std::string_view text);
bool is_utf8(const std::string& text);

}  // namespace hullproof
