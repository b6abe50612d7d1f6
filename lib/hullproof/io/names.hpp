// Names from a user's file: when two are the same, and how one is printed so that it can pass
// neither for another name nor for the program's own words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hullproof {

/// Unicode's normal form C, in which an accent is the same whether or not it was typed apart.
std::string composed(std::string_view text);
/// The same for all spellings that differ in case, width or invisible characters.
std::string case_folded(std::string_view text);
/// The same without blanks at its ends, and without the marks between its words.
std::string loosely_spelled(std::string_view name);
/// For each name, another that is easily taken for it, as a Cyrillic а is for a; or else itself.
std::vector<std::size_t> look_alikes(const std::vector<std::string>& names);

/// Texts whose bytes compare as the names do in Unicode's default alphabetical order.
std::vector<std::string> dictionary_keys(const std::vector<std::string>& names);
/// The text itself if it is UTF-8, and else with escapes.
std::string valid_utf8(const std::string& text);

/// The text with an escape for each character that is invisible, ends a line or steers a terminal,
/// and for each byte that is not UTF-8.
std::string inert(std::string_view text);
/// In double quotes and with escapes, so that different texts give different results.
std::string in_quotes(std::string_view text);
/// A plain name as it is, and any other in quotes.
std::string printable(std::string_view name);
/// The same, with every letter beyond ASCII escaped in names that look alike.
std::vector<std::string> printable(const std::vector<std::string>& names);

}  // namespace hullproof
