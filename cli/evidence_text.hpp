// The words for parts of an answer that several commands have.
#pragma once

#include "hullproof/exact/enclosure.hpp"
#include "text.hpp"

namespace hullproof::cli {

/// "line 3" or "lines 3, 8, 9", and only their number if they are many.
std::string lines_text(const Document& lines);
/// The exact numbers.
std::string list_text(const Document& values, const char* separator = ", ");
/// Up to `most` numbers. A long one is rounded, and marked ~.
std::string values_text(const Document& values, std::size_t most = 10);
/// For a `lower` and an `upper` bound: "exactly 5", or "from 91 to 88260".
std::string range_text(const Document& bounds);
/// The same where either may be missing.
std::string open_range_text(const Document& bounds);
/// "3" or "3 to 5".
std::string errors_range(const Document& errors);
std::string overlap_text(const Document& overlap);

/// "for the scores before the label, " and its like, if they were asked for and the file goes on.
std::string scores_prefix(const Document& answer, bool of_scores);
/// "in real arithmetic", or with every float run too, after that prefix.
std::string arithmetic_words(const Document& answer, bool of_scores);
/// How labels were matched with outputs, and at how many points they agree, if that is known.
void describe_matching(const Document& answer, Text& text);

/// With two decimals, on that side.
std::string percentage(Towards side, const Rational& share);

}  // namespace hullproof::cli
