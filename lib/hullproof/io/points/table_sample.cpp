#include "hullproof/io/points/table_sample.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

struct SplitTrial {
  TableSample sample;
  std::size_t numbers = 0;
  std::size_t data_rows = 0;
  std::size_t regular_rows = 0;
  /// Whether a cell starts with two numbers and a blank between them.
  bool has_unsplit_numbers = false;
};

bool holds_unsplit_numbers(const TableCell& cell) {
  std::string_view rest = cell.text;
  return cell.quote == 0 && !holds_number(cell) && holds_number({take_word(rest)}) &&
         holds_number({take_word(rest)});
}

SplitTrial try_split(std::string_view text, Dialect dialect, std::size_t first_line,
                     const TableSample& empty) {
  constexpr std::size_t enough_rows = 300;
  constexpr std::ptrdiff_t enough_bytes = 1 << 18;
  SplitTrial trial{empty};
  trial.sample.dialect = dialect;
  std::map<std::size_t, std::size_t> widths;
  TableScanner scanner(text, dialect, first_line);
  std::size_t& seen = trial.data_rows;
  for (TableRow row; seen < enough_rows && scanner.next(row);) {
    if (seen >= 5 && row.start - text.data() > enough_bytes) break;
    trial.sample.rows.push_back(row);
    trial.sample.last_row_end = scanner.rest().data();
    if (trial.sample.starts_as_comment(row)) continue;
    ++seen;
    const std::size_t numbers = std::ranges::count_if(row.cells, holds_number);
    trial.numbers += numbers;
    if (numbers == 0 && !empty.words) continue;
    ++widths[row.cells.size()];
    if (std::ranges::any_of(row.cells, holds_unsplit_numbers)) trial.has_unsplit_numbers = true;
  }
  for (const auto& [width, count] : widths) {
    if (count < trial.regular_rows) continue;
    trial.regular_rows = count;
    trial.sample.width = width;
  }
  return trial;
}

void find_numeric_columns(TableSample& sample) {
  std::vector<std::size_t> numbers(sample.width);
  std::vector<std::size_t> words(sample.width);
  sample.boolean.resize(sample.width);
  bool is_in_data = false;
  for (const TableRow& row : sample.rows) {
    if (row.cells.size() != sample.width || sample.starts_as_comment(row)) continue;
    is_in_data = (is_in_data && sample.words) || std::ranges::any_of(row.cells, holds_number);
    if (!is_in_data) continue;
    // A # says nothing of the first column, where it may put a number out of use.
    const bool marked = sample.comments != false && is_marked(row);
    for (std::size_t column = marked ? 1 : 0; column < sample.width; ++column) {
      const TableCell& cell = row.cells[column];
      if (numbers[column] + words[column] > 0 && truth_value(cell.text))
        sample.boolean[column] = true;
      if (!is_missing_number(cell.text)) ++(holds_number(cell) ? numbers : words)[column];
    }
  }
  for (std::size_t column = 0; column < sample.width; ++column) {
    sample.numeric.push_back(numbers[column] > 0 && numbers[column] >= words[column]);
  }
}

}  // namespace

bool holds_number(const TableCell& cell) {
  if (is_numeral(cell.text)) return true;
  return cell.text.size() < 100 &&
         (plain_numeral(cell.text, {'.', true}) || plain_numeral(cell.text, {',', true}));
}

bool TableSample::holds_value(const TableCell& cell, std::size_t column) const {
  return holds_number(cell) && (boolean[column] || !truth_value(cell.text));
}

bool TableSample::starts_as_comment(const TableRow& row) const {
  return comments ? *comments && is_marked(row) : has_comment_mark(row, dialect);
}

bool is_spreadsheet_error(std::string_view text) {
  return text == "#N/A" ||
         (text.starts_with('#') && (text.ends_with('!') || text.ends_with('?')) &&
          text.find_first_of("abcdefghijklmnopqrstuvwxyz ") == std::string_view::npos);
}

bool is_marked(const TableRow& row) {
  const std::string_view text = row.cells[0].text;
  return row.cells[0].quote == 0 && text.starts_with('#') && !is_spreadsheet_error(text);
}

bool has_comment_mark(const TableRow& row, const Dialect& dialect) {
  const std::string_view text = row.cells[0].text;
  return is_marked(row) &&
         (text.starts_with("# ") || (text == "#" && (dialect.runs || row.cells.size() == 1)));
}

TableSample sample_table(std::string_view text, bool words, std::optional<bool> comments) {
  TableSample empty;
  empty.words = words;
  empty.comments = comments;
  empty.end = text.data() + text.size();
  std::vector<Dialect> dialects = {{'\t'}, {'\t', true}, {';'}, {','}, {'|'}, {' ', true}};
  std::size_t first_line = 1;
  std::string_view rest = text;
  // Spreadsheets name their separator in a first line such as "sep=;".
  if (lower_case(text.substr(0, 4)) == "sep=" && take_line(rest).size() <= 5 && text.size() > 4) {
    dialects = {{text[4], text[4] == ' '}};
    text = rest;
    ++first_line;
  }
  // The right separator sets the most numbers free; then it gives the most rows of one width.
  SplitTrial best = try_split(text, dialects[0], first_line, empty);
  const auto merit = [](const SplitTrial& trial) {
    return std::tuple(trial.numbers, trial.sample.width > 1, trial.regular_rows);
  };
  for (std::size_t k = 1; k < dialects.size(); ++k) {
    // Blanks would also split a label such as "type 2", so another separator that works is kept.
    const bool settled = best.sample.width > 1 && 2 * best.regular_rows >= best.data_rows;
    if (dialects[k].separator == ' ' && settled && !best.has_unsplit_numbers) continue;
    SplitTrial trial = try_split(text, dialects[k], first_line, empty);
    if (merit(trial) > merit(best)) best = std::move(trial);
  }
  find_numeric_columns(best.sample);
  return std::move(best.sample);
}

}  // namespace hullproof
