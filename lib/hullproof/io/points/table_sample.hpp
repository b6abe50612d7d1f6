// The first rows of a table, split with the separator that suits them best.
#pragma once

#include "hullproof/io/points/table_scanner.hpp"

namespace hullproof {

struct TableSample {
  Dialect dialect;
  /// Whether a row without a number counts as data too.
  bool words = false;
  /// As in ReadOptions.
  std::optional<bool> comments;
  std::vector<TableRow> rows;
  /// Where those rows end in the text, and where the text does.
  const char* last_row_end = nullptr;
  const char* end = nullptr;
  /// The most common number of cells in the rows that hold a number.
  std::size_t width = 0;
  /// For each column, whether half of those rows or more have a number there, or none.
  std::vector<bool> numeric;
  /// For each column, whether TRUE or FALSE stands there below the first of those rows.
  std::vector<bool> boolean;

  /// holds_number, except for a word such as "true" that heads a column of other things.
  bool holds_value(const TableCell& cell, std::size_t column) const;
  /// Whether the row is set aside while the table's layout is not known.
  bool starts_as_comment(const TableRow& row) const;
};

TableSample sample_table(std::string_view text, bool words, std::optional<bool> comments);

/// Whether a cell is a number with either decimal mark.
bool holds_number(const TableCell& cell);
/// Such as #DIV/0!.
bool is_spreadsheet_error(std::string_view text);
/// Whether the row starts with a #, other than such an error.
bool is_marked(const TableRow& row);
/// Whether a blank follows that #.
bool has_comment_mark(const TableRow& row, const Dialect& dialect);

}  // namespace hullproof
