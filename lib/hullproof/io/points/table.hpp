// Delimited text: comma, semicolon, tab, bar or runs of blanks.
#pragma once

#include <memory>

#include "hullproof/io/points/records.hpp"
#include "hullproof/io/points/table_scanner.hpp"

namespace hullproof {

class CommentRule;

/// How to read the rows of a table, once its title and header are behind.
struct TableLayout {
  Dialect dialect;
  NumberStyle style;
  Columns columns;
  std::string_view body;
  std::size_t first_line = 1;
  /// Null if no row is a comment.
  std::shared_ptr<const CommentRule> comments = {};
};

/// Decides the layout from the first rows.
TableLayout find_layout(const InputFile& file, std::string_view text, const Request& request);

Records read_table(const InputFile& file, const TableLayout& layout, const Request& request);

}  // namespace hullproof
