#include "hullproof/report/html_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/wording.hpp"
#include "hullproof/report/markup.hpp"

namespace hullproof {

std::string html_table(const std::vector<std::string>& headings, const std::vector<HtmlRow>& rows) {
  constexpr std::size_t most_rows = 5000;
  const bool is_wide = headings.size() > 3;
  std::string html = fmt::format(R"(<div class="scroll{}" tabindex="0"><table><thead><tr>)",
                                 is_wide ? " wide" : "");
  for (const std::string& heading : headings)
    html += "<th scope=\"col\"><div>" + escaped(heading) + "</div></th>";
  html += "</tr></thead><tbody>\n";
  for (std::size_t i = 0; i < std::min(rows.size(), most_rows); ++i) {
    html += "<tr><th scope=\"row\"><div>" + escaped(rows[i][0].text) + "</div></th>";
    for (std::size_t j = 1; j < rows[i].size(); ++j) {
      const auto& [text, tone] = rows[i][j];
      html += "<td";
      if (*tone != '\0') html += fmt::format(" class=\"{}\"", tone);
      if (is_wide && !text.empty()) html += " data-column=\"" + escaped(headings[j]) + '"';
      html += ">" + escaped(text) + "</td>";
    }
    html += "</tr>\n";
  }
  html += "</tbody></table></div>\n";
  if (rows.size() <= most_rows) return html;
  return html + html_note("The table omits " + counted(rows.size() - most_rows, "line") + ".");
}

std::string html_note(const std::string& text) {
  return "<p class=\"note\">" + escaped(text) + "</p>\n";
}

}  // namespace hullproof
