#include "text_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hullproof::cli {

void add_table(const std::vector<TextRow>& rows, Answer& answer) {
  const auto starts_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
  std::vector<std::ptrdiff_t> widths(rows.at(0).size());
  for (const TextRow& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) {
      widths[k] = std::max(widths[k], std::ranges::count_if(row[k], starts_letter));
    }
  }
  for (const TextRow& row : rows) {
    std::string line;
    for (std::size_t k = 0; k < row.size(); ++k) line += fmt::format("{:<{}}  ", row[k], widths[k]);
    answer.line(line.erase(line.find_last_not_of(' ') + 1));
  }
}

}  // namespace hullproof::cli
