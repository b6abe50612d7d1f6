// The first rows of a table, split with the separator that suits them best.
#pragma once

#include "hullproof/formats/table_scanner.hpp"

namespace hullproof {

struct TableSample {
  Dialect dialect;
  std::vector<TableRow> rows;
  /// The most common number of cells in the rows that hold a number.
  std::size_t width = 0;
  /// For each column, whether half of those rows or more have a number there, or none.
  std::vector<bool> numeric;
  /// For each column, whether TRUE or FALSE stands there below the first of those rows.
  std::vector<bool> boolean;

  /// holds_number, except for a word such as "true" that heads a column of other things.
  bool holds_value(const TableCell& cell, std::size_t column) const;
};

/// With `words`, a row without a number counts as data too.
TableSample sample_table(std::string_view text, bool words);

/// Whether a cell is a number with either decimal mark.
bool holds_number(const TableCell& cell);
/// Whether the row starts with a #, other than a spreadsheet's error such as #DIV/0!.
bool is_commented(const TableRow& row);

}  // namespace hullproof
