// The words of one line of ARFF, as Weka reads them: blanks, tabs and commas all part them, %
// starts a comment, and a brace is a word of its own.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hullproof {

struct ArffToken {
  /// With its quotes, if it has any.
  std::string_view text;
  std::size_t commas_before = 0;

  bool is_quoted() const { return text.starts_with('\'') || text.starts_with('"'); }
  /// Without quotes and escapes.
  std::string value() const;
};

/// Throws InputError for a quote that is not closed.
void split_arff_line(std::string_view line, std::vector<ArffToken>& tokens);

/// The cells between commas, as other programs than Weka write them: a cell may be empty, or hold
/// blanks without quotes.
std::vector<ArffToken> between_commas(std::span<const ArffToken> tokens);

}  // namespace hullproof
