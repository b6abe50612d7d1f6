// Splits delimited text into rows of cells. Cells are views of the text, and a row can start at
// any line, so that threads share a large file without copying it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hullproof {

struct Dialect {
  /// A blank stands for blanks and tabs.
  char separator = ',';
  /// Whether a run of separators counts as one.
  bool runs = false;
  /// ARFF also quotes with ', escapes with \ and starts comments with %.
  bool arff = false;
};

struct TableCell {
  /// Trimmed, and without its quotes.
  std::string_view text;
  char quote = 0;
};

struct TableRow {
  std::vector<TableCell> cells;
  std::size_t line = 0;
  /// Where the row starts in the text.
  const char* start = nullptr;
  /// A quote is not closed, or text follows it.
  bool broken_quote = false;
};

class TableScanner {
 public:
  TableScanner(std::string_view text, Dialect dialect, std::size_t first_line)
      : next_(text.data()), end_(text.data() + text.size()), dialect_(dialect), line_(first_line) {}

  /// Reads the next row that has a cell that is not empty. False at the end.
  bool next(TableRow& row);
  /// What is left to read, and the number of its first line.
  std::string_view rest() const { return {next_, end_}; }
  std::size_t line() const { return line_; }
  /// Passes over a line that the caller has read, up to the start of the next.
  void skip_line(const char* next_line) {
    next_ = next_line;
    ++line_;
  }

 private:
  void read_row(TableRow& row);
  TableCell plain_cell();
  std::optional<TableCell> quoted_cell();
  void skip_padding();
  bool at_cell_end() const;

  const char* next_;
  const char* end_;
  Dialect dialect_;
  std::size_t line_;
};

/// A cell's text with its escapes resolved.
std::string unescaped(const TableCell& cell, const Dialect& dialect);

std::size_t count_filled(const TableRow& row);

/// The marks that stand for a number that is not known, such as ? and NA.
bool is_missing_number(std::string_view text);
bool is_missing_label(const TableCell& cell);

/// TRUE or FALSE, in any case. As coordinates they are 1 and 0.
std::optional<bool> truth_value(std::string_view text);

struct NumberStyle {
  char decimal_mark = '.';
  /// Whether the other of . and , may group thousands.
  bool grouped = false;
};

/// The text with a plain minus sign, a decimal point, and its thousands not grouped; nothing
/// unless it is a number in that style.
std::optional<std::string> plain_numeral(std::string_view text, NumberStyle style);

}  // namespace hullproof
