#pragma once

#include <string>
#include <vector>

namespace hullproof {

struct HtmlCell {
  /// Plain text.
  std::string text;
  /// "yes" or "no" colours the cell.
  const char* tone = "";
};

using HtmlRow = std::vector<HtmlCell>;

/// A row's first cell is its heading. Headings stay in view as the table scrolls. On a phone or on
/// paper, a table of many columns becomes a list in which each cell bears its column's heading.
/// Columns that would not fit a wide screen go on in further tables. Past some thousands of rows, a
/// note counts the rest.
std::string html_table(const std::vector<std::string>& headings, const std::vector<HtmlRow>& rows);
/// A paragraph of plain text, in small print.
std::string html_note(const std::string& text);

}  // namespace hullproof
