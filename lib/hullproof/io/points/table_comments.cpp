#include "hullproof/io/points/table_comments.hpp"

#include <algorithm>
#include <ranges>

#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

bool has_blank_after_separator(const TableRow& row) {
  return std::ranges::any_of(row.cells | std::views::drop(1), [](const TableCell& cell) {
    return !cell.text.empty() && *(cell.text.data() - 1) == ' ';
  });
}

}  // namespace

std::string_view after_mark(const TableRow& row) { return trimmed(row.cells[0].text.substr(1)); }

CommentRule::CommentRule(const TableSample& sample)
    : wanted_(sample.comments),
      dialect_(sample.dialect),
      numeric_(sample.numeric),
      words_(sample.width) {
  for (const TableRow& row : sample.rows) {
    if (row.cells.size() != sample.width || sample.starts_as_comment(row)) continue;
    const bool marked = is_marked(row);
    is_spaced_ = is_spaced_ || (!marked && has_blank_after_separator(row));
    for (std::size_t k = 0; k < sample.width; ++k) {
      if (!numeric_[k]) words_[k][std::string(row.cells[k].text)] += marked ? 1 : 2;
    }
  }
}

bool CommentRule::has_shape_of_data(const TableRow& row) const {
  const std::size_t filled = count_filled(row);
  // A last separator leaves a column that a row need not have.
  const std::size_t width = numeric_.size();
  const bool ends_empty = words_.back().size() == 1 && words_.back().contains("");
  return filled > 1 && filled <= width && row.cells.size() + (ends_empty ? 1 : 0) >= width;
}

CommentRule::Rest CommentRule::rest_of(const TableRow& row) const {
  Rest rest;
  for (std::size_t k = 1; k < std::min(row.cells.size(), numeric_.size()); ++k) {
    const TableCell& cell = row.cells[k];
    if (numeric_[k]) {
      ++rest.numeric;
      rest.values += holds_number(cell) || is_missing_number(cell.text) ? 1 : 0;
    } else if (const auto found = words_[k].find(cell.text); found != words_[k].end()) {
      rest.is_known = rest.is_known || (found->second > 1 && !cell.text.empty());
    }
  }
  return rest;
}

RowKind CommentRule::kind_of(const TableRow& row) const {
  using enum RowKind;
  if (wanted_ == false || !is_marked(row)) return data;
  if (wanted_ == true || !has_shape_of_data(row)) return comment;
  const auto [numeric, values, is_known] = rest_of(row);
  const bool is_sentence = !is_spaced_ && has_blank_after_separator(row);
  // So a row of the table may have been put out of use.
  const bool marks_a_value = numeric_[0] || words_[0].contains(after_mark(row));
  if (has_comment_mark(row, dialect_)) {
    const bool is_record = values == numeric && (numeric > 0 || is_known) && !is_sentence;
    return is_record && !marks_a_value && !dialect_.runs ? doubtful : comment;
  }
  if (values > 0 || is_known) return marks_a_value ? doubtful : data;
  if (numeric > 0 || is_sentence) return comment;
  const auto has_blank = [](const TableCell& cell) {
    return cell.text.find(' ') < cell.text.size();
  };
  return marks_a_value || std::ranges::any_of(row.cells, has_blank) ? doubtful : data;
}

RowKind CommentRule::kind_of(const TableRow& row, const Columns& columns) const {
  const RowKind kind = kind_of(row);
  if (kind != RowKind::doubtful) return kind;
  // No number starts with #, and names of rows do not start with "# ".
  const bool needs_number = columns.roles[0] == Role::coordinate && !columns.is_categorical(0);
  const bool is_name = columns.roles[0] == Role::ignored && has_comment_mark(row, dialect_);
  return needs_number || is_name ? RowKind::comment : kind;
}

}  // namespace hullproof
