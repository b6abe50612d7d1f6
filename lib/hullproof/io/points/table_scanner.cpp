#include "hullproof/io/points/table_scanner.hpp"

#include <algorithm>
#include <array>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

/// The length of the mark at the start of `text` that can group thousands, or 0.
std::size_t group_mark_length(std::string_view text, NumberStyle style) {
  if (style.grouped && text.starts_with(style.decimal_mark == '.' ? ',' : '.')) return 1;
  for (const std::string_view mark : {" ", "'", "\u00A0", "\u202F", "\u2019"}) {
    if (text.starts_with(mark)) return mark.size();
  }
  return 0;
}

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

}  // namespace

bool TableScanner::next(TableRow& row) {
  while (next_ != end_) {
    read_row(row);
    if (std::ranges::any_of(row.cells, [](const TableCell& cell) { return !cell.text.empty(); })) {
      return true;
    }
  }
  return false;
}

inline bool TableScanner::at_cell_end() const {
  if (next_ == end_ || *next_ == '\n' || *next_ == dialect_.separator) return true;
  return (dialect_.separator == ' ' && *next_ == '\t') || (dialect_.arff && *next_ == '%');
}

inline void TableScanner::skip_padding() {
  while (next_ != end_ && (*next_ == ' ' || *next_ == '\r' || *next_ == '\t') &&
         (dialect_.runs || *next_ != dialect_.separator)) {
    ++next_;
  }
}

inline TableCell TableScanner::plain_cell() {
  const char* first = next_;
  const char separator = dialect_.separator;
  const char other = dialect_.arff ? '%' : separator == ' ' ? '\t' : separator;
  const char* last = first;
  while (last != end_ && *last != separator && *last != '\n' && *last != other) ++last;
  next_ = last;
  const std::string_view text(first, last);
  const auto is_ink = [](char c) { return static_cast<signed char>(c) > ' '; };
  return {text.empty() || (is_ink(text.front()) && is_ink(text.back())) ? text : trimmed(text)};
}

std::optional<TableCell> TableScanner::quoted_cell() {
  const char quote = *next_;
  const char* last = next_ + 1;
  for (; last != end_; ++last) {
    const bool escapes =
        last + 1 != end_ && (dialect_.arff ? *last == '\\' : *last == quote && last[1] == quote);
    if (!escapes && *last == quote) break;
    if (escapes) ++last;
  }
  if (last == end_) return std::nullopt;
  const char* first = next_;
  next_ = last + 1;
  while (!at_cell_end() && (*next_ == ' ' || *next_ == '\r' || *next_ == '\t')) ++next_;
  if (!at_cell_end()) {
    next_ = first;
    return std::nullopt;
  }
  line_ += std::count(first, last, '\n');
  return TableCell{trimmed({first + 1, last}), quote};
}

void TableScanner::read_row(TableRow& row) {
  row.cells.clear();
  row.line = line_;
  row.start = next_;
  row.broken_quote = false;
  while (true) {
    skip_padding();
    if (dialect_.runs && (next_ == end_ || *next_ == '\n')) break;
    if (next_ != end_ && (*next_ == '"' || (dialect_.arff && *next_ == '\''))) {
      const std::optional<TableCell> cell = quoted_cell();
      row.broken_quote = row.broken_quote || !cell;
      row.cells.push_back(cell ? *cell : plain_cell());
    } else {
      row.cells.push_back(plain_cell());
    }
    if (dialect_.arff && next_ != end_ && *next_ == '%') next_ = std::find(next_, end_, '\n');
    if (next_ == end_ || *next_ == '\n') break;
    ++next_;
  }
  if (next_ != end_) ++next_;
  ++line_;
}

std::string unescaped(const TableCell& cell, const Dialect& dialect) {
  if (cell.quote == 0) return std::string(cell.text);
  std::string text;
  const char escape = dialect.arff ? '\\' : cell.quote;
  for (std::size_t at = 0; at < cell.text.size(); ++at) {
    const bool escaped = cell.text[at] == escape && at + 1 < cell.text.size();
    const char c = cell.text[escaped ? ++at : at];
    text += !escaped ? c : c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c;
  }
  return text;
}

std::size_t count_filled(const TableRow& row) {
  return std::ranges::count_if(row.cells, [](const TableCell& cell) { return !cell.text.empty(); });
}

bool is_missing_number(std::string_view text) {
  constexpr std::array marks = {"",    "?",    "na",   "n/a", "#n/a", "<na>",
                                "nan", "null", "none", "-",   "."};
  return text.size() <= 4 && std::ranges::find(marks, lower_case(text)) != marks.end();
}

// Narrower than for numbers: "-", "None" and "Na" are names of real classes.
bool is_missing_label(const TableCell& cell) {
  constexpr std::array<std::string_view, 7> marks = {"?",    "NA",  "N/A", "#N/A",
                                                     "<NA>", "NaN", "nan"};
  if (cell.text.empty()) return true;
  if (cell.quote != 0 && cell.text == "NA") return false;
  return std::ranges::find(marks, cell.text) != marks.end();
}

std::optional<bool> truth_value(std::string_view text) {
  const std::string word = text.size() <= 5 ? lower_case(text) : "";
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

std::optional<std::string> plain_numeral(std::string_view text, NumberStyle style) {
  if (const std::optional<bool> truth = truth_value(text)) return *truth ? "1" : "0";
  std::string plain;
  constexpr std::string_view minus = "\u2212";
  if (text.starts_with(minus) || text.starts_with('-')) {
    plain += '-';
    text.remove_prefix(text.starts_with('-') ? 1 : minus.size());
  }
  std::size_t digits = leading_digits(text);
  if (1 <= digits && digits <= 3 && text[0] != '0') {
    while (const std::size_t mark = group_mark_length(text.substr(digits), style)) {
      plain += text.substr(0, digits);
      text.remove_prefix(digits + mark);
      digits = leading_digits(text);
      if (digits != 3) return std::nullopt;
    }
  }
  if (style.decimal_mark != '.' && text.find('.') != std::string_view::npos) return std::nullopt;
  plain += text;
  std::ranges::replace(plain, style.decimal_mark, '.');
  return is_numeral(plain) ? std::optional(plain) : std::nullopt;
}

}  // namespace hullproof
