#include "hullproof/report/html_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/markup.hpp"

namespace hullproof {
namespace {

/// The headings of the rows, and the columns from `first` up to `last`.
std::string table_of_columns(const std::vector<std::string>& headings,
                             std::span<const HtmlRow> rows, std::size_t first, std::size_t last) {
  const bool is_wide = headings.size() > 3;
  const auto heading = [](const char* scope, const std::string& text) {
    return fmt::format("<th scope=\"{}\"><div>{}</div></th>", scope, escaped(text));
  };
  std::string html = fmt::format(R"(<div class="scroll{}" tabindex="0"><table><thead><tr>{})",
                                 is_wide ? " wide" : "", heading("col", headings[0]));
  for (std::size_t j = first; j < last; ++j) html += heading("col", headings[j]);
  html += "</tr></thead><tbody>\n";
  for (const HtmlRow& row : rows) {
    if (row.size() <= first) continue;
    html += "<tr>" + heading("row", row[0].text);
    for (std::size_t j = first; j < std::min(last, row.size()); ++j) {
      const auto& [text, tone] = row[j];
      html += "<td";
      if (*tone != '\0') html += fmt::format(" class=\"{}\"", tone);
      if (is_wide && !text.empty()) html += " data-column=\"" + escaped(headings[j]) + '"';
      html += ">" + escaped(text) + "</td>";
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

}  // namespace

std::string html_table(const std::vector<std::string>& headings, const std::vector<HtmlRow>& rows) {
  constexpr std::size_t most_rows = 5000;
  // The page's style lets so many columns fit its width, whatever their headings.
  constexpr std::size_t most_columns = 7;
  const auto shown = std::span(rows).first(std::min(rows.size(), most_rows));
  std::string html;
  for (std::size_t first = 1; first < headings.size(); first += most_columns)
    html +=
        table_of_columns(headings, shown, first, std::min(first + most_columns, headings.size()));
  if (rows.size() <= most_rows) return html;
  return html + html_note("The table omits " + counted(rows.size() - most_rows, "line") + ".");
}

std::string html_note(const std::string& text) {
  return "<p class=\"note\">" + escaped(text) + "</p>\n";
}

}  // namespace hullproof
