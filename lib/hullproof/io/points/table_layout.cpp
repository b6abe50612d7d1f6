// Finds a table's columns, row names and decimal mark.
#include <fmt/format.h>

#include <algorithm>

#include "hullproof/io/points/dates.hpp"
#include "hullproof/io/points/table.hpp"
#include "hullproof/io/points/table_header.hpp"
#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

/// A stray word among numbers does not make a column one of these.
void mark_columns_of_words(Columns& columns, SampleRows body, const ReadOptions& options) {
  for (const std::size_t column : columns.with(Role::coordinate)) {
    std::size_t words = 0;
    std::size_t numbers = 0;
    std::size_t truths = 0;
    std::size_t dates = 0;
    for (const TableRow& row : body) {
      if (column >= row.cells.size() || is_missing_number(row.cells[column].text)) continue;
      const TableCell& cell = row.cells[column];
      ++(holds_number(cell) ? numbers : words);
      truths += truth_value(cell.text) ? 1 : 0;
      dates += looks_like_date(cell.text) ? 1 : 0;
    }
    if (2 * dates > words + numbers) {
      columns.dates.insert(column);
    } else if (words > numbers ||
               (options.truths_are_categorical && truths > 0 && truths == numbers)) {
      columns.categorical.try_emplace(column);
    }
  }
}

/// Without the comments, and without what may be a row of numbers that is put out of use.
std::vector<TableRow> rows_of_data(SampleRows body, const CommentRule& comments) {
  std::vector<TableRow> rows;
  for (const TableRow& row : body) {
    const RowKind kind = comments.kind_of(row);
    if (kind == RowKind::data || (kind == RowKind::doubtful && !holds_number({after_mark(row)})))
      rows.push_back(row);
  }
  return rows;
}

bool holds_fraction(const TableCell& cell) {
  return cell.quote == 0 && holds_number(cell) && cell.text.find_first_of(".,/") < cell.text.size();
}

/// R's write.table leaves the first column unnamed, and fills it with distinct row names.
bool has_row_names(SampleRows body) {
  std::vector<std::string_view> names;
  for (const TableRow& row : body) {
    const TableCell& cell = row.cells[0];
    const bool whole = cell.text.find_first_not_of("0123456789") == std::string_view::npos;
    if (cell.quote == 0 && !whole && holds_number(cell)) return false;
    names.push_back(cell.text);
  }
  std::ranges::sort(names);
  const bool marked =
      body[0].cells[0].quote != 0 || !holds_number(body[0].cells[0]) ||
      (body.size() > 1 && body[0].cells[0].text == "1" && body[1].cells[0].text == "2");
  return marked && std::ranges::adjacent_find(names) == names.end();
}

Columns find_columns(const TableSample& sample, const std::optional<TableRow>& header,
                     SampleRows body) {
  Columns columns{{}, std::vector(sample.width, Role::empty)};
  for (const TableRow& row : body) {
    for (std::size_t k = 0; k < std::min(row.cells.size(), sample.width); ++k) {
      if (!row.cells[k].text.empty()) columns.roles[k] = Role::coordinate;
    }
  }
  if (!header) return columns;
  if (header->cells.size() + 1 == sample.width && columns.roles.back() != Role::empty) {
    if (!has_row_names(body)) return columns;
    columns.names.emplace_back();
  }
  for (const TableCell& cell : header->cells)
    columns.names.push_back(unescaped(cell, sample.dialect));
  columns.names.resize(sample.width);
  for (std::size_t k = 0; k < sample.width; ++k) {
    if (!columns.names[k].empty()) columns.roles[k] = Role::coordinate;
  }
  return columns;
}

/// An unnamed first column holds the names of the rows, unless it holds measurements.
void assign_columns(const InputFile& file, const Request& request, Columns& columns,
                    SampleRows body) {
  const std::string first = columns.names.empty() ? "" : columns.names[0];
  const bool is_unnamed = !columns.names.empty() && columns.roles[0] != Role::empty &&
                          (first.empty() || first == "Unnamed: 0" || first == "rownames");
  const auto measured =
      std::ranges::find_if(body, [](const TableRow& row) { return holds_fraction(row.cells[0]); });
  const bool is_in_doubt = is_unnamed && first.empty() && measured != body.end();
  if (is_unnamed && !is_in_doubt) columns.roles[0] = Role::ignored;
  if (request.options.words_are_categorical) mark_columns_of_words(columns, body, request.options);
  columns.assign(file, request);
  if (is_in_doubt && columns.roles[0] == Role::coordinate && !columns.is_categorical(0)) {
    file.fail(measured->line,
              fmt::format("column 1 has no name, as the names of rows have none, but holds {}; "
                          "name it in the header, or leave it out with {}",
                          shown(measured->cells[0].text), option("ignore", 1)));
  }
}

NumberStyle find_style(const InputFile& file, const Request& request, const Columns& columns,
                       SampleRows body) {
  if (const auto& mark = request.options.decimal) return {*mark == "," ? ',' : '.', true};
  std::size_t points = 0;
  std::size_t commas = 0;
  std::optional<std::pair<std::size_t, std::string_view>> ambiguous;
  for (const TableRow& row : body) {
    for (std::size_t k = 0; k < std::min(row.cells.size(), columns.roles.size()); ++k) {
      const std::string_view text = row.cells[k].text;
      if (columns.roles[k] != Role::coordinate || columns.is_categorical(k) ||
          columns.dates.contains(k))
        continue;
      const bool with_point = plain_numeral(text, {'.', true}).has_value();
      const bool with_comma = plain_numeral(text, {',', true}).has_value();
      if (with_point != with_comma) ++(with_point ? points : commas);
      if (with_point && with_comma && !ambiguous && text.find(',') != std::string_view::npos) {
        ambiguous = {row.line, text};
      }
    }
  }
  if (points + commas == 0 && ambiguous) {
    file.fail(
        ambiguous->first,
        fmt::format("the comma in {} may be a decimal mark ({}) or may group "
                    "thousands ({})",
                    shown(ambiguous->second), option("decimal", ","), option("decimal", ".")));
  }
  return {commas > points ? ',' : '.', (points == 0) != (commas == 0)};
}

}  // namespace

TableLayout find_layout(const InputFile& file, std::string_view text, const Request& request) {
  const bool words = request.options.words_are_categorical || !request.options.categorical.empty();
  const TableSample sample = sample_table(text, words, request.options.comments);
  if (sample.width == 0) {
    file.fail(sample.rows.empty()
                  ? "is empty"
                  : "has no row of numbers, separated by commas, semicolons, tabs "
                    "or blanks; " +
                        option("categorical", "COLUMNS") + " reads columns of words");
  }
  CommentRule comments(sample);
  const auto [header, body] = split_off_header(file, sample, comments, request);
  const std::vector<TableRow> rows = rows_of_data(body, comments);
  if (rows.empty()) file.fail("has no rows of data");
  Columns columns = find_columns(sample, header, rows);
  assign_columns(file, request, columns, rows);
  const NumberStyle style = find_style(file, request, columns, rows);
  return {sample.dialect,     style,
          std::move(columns), {body[0].start, sample.end},
          body[0].line,       std::make_shared<CommentRule>(std::move(comments))};
}

}  // namespace hullproof
