// Finds a table's title, header, row names and decimal mark. No row with data is skipped in
// silence: what is not clearly a title or a header is left to the reader, which names its fault.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "hullproof/formats/table.hpp"
#include "hullproof/formats/table_sample.hpp"
#include "hullproof/formats/text.hpp"

namespace hullproof {
namespace {

using SampleRows = std::span<const TableRow>;

std::size_t count_filled(const TableRow& row) {
  return std::ranges::count_if(row.cells, [](const TableCell& cell) { return !cell.text.empty(); });
}

/// Whether the row has words, and no number, where the data has numbers.
bool is_wording(const TableSample& sample, const TableRow& row) {
  bool words = false;
  const std::size_t shift = row.cells.size() + 1 == sample.width ? 1 : 0;
  for (std::size_t k = 0; k < row.cells.size() && k + shift < sample.width; ++k) {
    if (!sample.numeric[k + shift]) continue;
    if (sample.holds_value(row.cells[k], k + shift)) return false;
    const std::string word = lower_case(row.cells[k].text);
    words = words || !(is_missing_number(word) || word == "inf" || word == "-inf");
  }
  return words;
}

bool is_whole_record(const TableSample& sample, const TableRow& row) {
  if (row.cells.size() < sample.width || row.cells[0].text == "#") return false;
  std::size_t numbers = 0;
  std::size_t columns = 0;
  for (std::size_t column = 0; column < sample.width; ++column) {
    if (!sample.numeric[column]) continue;
    ++columns;
    numbers += sample.holds_value(row.cells[column], column) ? 1 : 0;
  }
  return numbers == columns && !row.cells[0].text.starts_with("# ");
}

/// The row without the # that numpy.savetxt puts before a header.
TableRow uncommented(TableRow row, const Dialect& dialect) {
  if (!is_commented(row) || (row.cells[0].text == "#" && !dialect.runs)) return row;
  row.cells[0].text = trimmed(row.cells[0].text.substr(1));
  if (row.cells[0].text.empty() && row.cells.size() > 1) row.cells.erase(row.cells.begin());
  return row;
}

/// The fullest row of words above the first whole record, if one is as wide as the table, or
/// one short as R writes it over row names.
std::optional<std::size_t> find_header(const TableSample& sample) {
  std::optional<std::size_t> best;
  std::tuple<bool, std::size_t> best_merit;
  for (std::size_t k = 0; k < sample.rows.size() && !is_whole_record(sample, sample.rows[k]); ++k) {
    const TableRow row = uncommented(sample.rows[k], sample.dialect);
    const std::size_t filled_cells = count_filled(row);
    const auto numeric = static_cast<std::size_t>(std::ranges::count(sample.numeric, true));
    if (row.cells.size() + 1 < sample.width || filled_cells > sample.width ||
        filled_cells + 1 < numeric || !is_wording(sample, row)) {
      continue;
    }
    const std::tuple merit(!is_commented(sample.rows[k]), filled_cells);
    // Of two such rows the second holds units, unless an empty line sets the first apart.
    const bool apart = k > 0 && sample.rows[k - 1].line + 1 < row.line;
    if (!best || merit > best_merit || (merit == best_merit && apart)) {
      best = k;
      best_merit = merit;
    }
  }
  return best;
}

/// Where no column of numbers shows the header: the first row of the table's width, or one short,
/// if it has no number and none of its cells comes again in its column.
std::optional<std::size_t> find_header_over_words(const TableSample& sample) {
  const SampleRows rows = sample.rows;
  const auto first = std::ranges::find_if(rows, [&](const TableRow& row) {
    return !is_commented(row) && row.cells.size() + 1 >= sample.width && count_filled(row) > 1;
  });
  if (first == rows.end() || first->cells.size() > sample.width ||
      std::ranges::any_of(first->cells, holds_number)) {
    return std::nullopt;
  }
  const std::size_t shift = sample.width - first->cells.size();
  for (const TableRow& row : SampleRows(first + 1, rows.end())) {
    for (std::size_t k = shift; k < std::min(row.cells.size(), sample.width); ++k) {
      if (!row.cells[k].text.empty() && row.cells[k].text == first->cells[k - shift].text)
        return std::nullopt;
    }
  }
  return first - rows.begin();
}

/// A stray word among numbers does not make a column one of these.
void mark_columns_of_words(Columns& columns, SampleRows body) {
  for (const std::size_t column : columns.with(Role::coordinate)) {
    std::ptrdiff_t lead = 0;
    for (const TableRow& row : body) {
      if (column >= row.cells.size() || row.cells[0].text.starts_with("# ")) continue;
      const TableCell& cell = row.cells[column];
      if (!is_missing_number(cell.text)) lead += holds_number(cell) ? -1 : 1;
    }
    if (lead > 0) columns.categorical.try_emplace(column);
  }
}

bool is_title(const TableRow& row) {
  const std::size_t numbers = std::ranges::count_if(row.cells, holds_number);
  return is_commented(row) || (!holds_number(row.cells[0]) && 2 * numbers < count_filled(row));
}

/// Whether the cells before the last are 0, 1, 2, ..., as pandas names columns.
bool counts_columns(const TableRow& row) {
  const std::size_t first = row.cells[0].text.empty() ? 1 : 0;
  for (std::size_t k = first; k + 1 < row.cells.size(); ++k) {
    if (row.cells[k].text != std::to_string(k - first)) return false;
  }
  return row.cells.size() >= first + 3;
}

/// Whether a first row that holds numbers is a header all the same: "400,410,class", "0,1,2,3".
bool is_numeric_header(SampleRows rows) {
  const TableRow& first = rows[0];
  const auto is_alone = [&](std::size_t column) {
    return std::ranges::none_of(rows.subspan(1), [&](const TableRow& row) {
      return column < row.cells.size() && row.cells[column].text == first.cells[column].text;
    });
  };
  for (const std::size_t column : {std::size_t{0}, first.cells.size() - 1}) {
    if (is_label_name(first.cells[column].text) && is_alone(column)) return true;
  }
  if (!counts_columns(first) || rows.size() < 2) return false;
  if (first.cells[0].text.empty() && rows[1].cells[0].text == "0") return true;
  return rows.size() >= 20 && is_alone(first.cells.size() - 1);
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
      if (!row.cells[k].text.empty() && row.cells[0].text.substr(0, 2) != "# ") {
        columns.roles[k] = Role::coordinate;
      }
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
  const std::string& first = columns.names[0];
  if (columns.roles[0] != Role::empty &&
      (first.empty() || first == "Unnamed: 0" || first == "rownames")) {
    columns.roles[0] = Role::ignored;
  }
  return columns;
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
      if (columns.roles[k] != Role::coordinate || columns.is_categorical(k)) continue;
      const bool with_point = plain_numeral(text, {'.', true}).has_value();
      const bool with_comma = plain_numeral(text, {',', true}).has_value();
      if (with_point != with_comma) ++(with_point ? points : commas);
      if (with_point && with_comma && !ambiguous && text.find(',') != std::string_view::npos) {
        ambiguous = {row.line, text};
      }
    }
  }
  if (points + commas == 0 && ambiguous) {
    file.fail(ambiguous->first,
              fmt::format("the comma in {} may be a decimal mark (--decimal ,) or may group "
                          "thousands (--decimal .)",
                          shown(ambiguous->second)));
  }
  return {commas > points ? ',' : '.', (points == 0) != (commas == 0)};
}

}  // namespace

TableLayout find_layout(const InputFile& file, std::string_view text, const Request& request) {
  const bool words = request.options.words_are_categorical || !request.options.categorical.empty();
  const TableSample sample = sample_table(text, words);
  if (sample.width == 0) {
    file.fail(sample.rows.empty() ? "is empty"
                                  : "has no row of numbers, separated by commas, semicolons, tabs "
                                    "or blanks; --categorical COLUMNS reads columns of words");
  }
  const std::optional<bool> wanted = request.options.header;
  SampleRows body = sample.rows;
  std::optional<TableRow> header;
  std::optional<std::size_t> found = find_header(sample);
  if (!found && words) found = find_header_over_words(sample);
  if (found && wanted != false) {
    header = uncommented(body[*found], sample.dialect);
    body = body.subspan(*found + 1);
    for (; !body.empty() && is_wording(sample, body[0]); body = body.subspan(1)) {
      if (is_commented(body[0])) continue;
      request.warn(file, fmt::format("line {} has no numbers, and is read as part of the header",
                                     body[0].line));
    }
  } else {
    while (!body.empty() && is_title(body[0]) && !is_whole_record(sample, body[0]) &&
           (body[0].cells.size() != sample.width || count_filled(body[0]) == 1 ||
            is_commented(body[0]))) {
      body = body.subspan(1);
    }
    if (!body.empty() && wanted.value_or(is_numeric_header(body))) {
      header = body[0];
      body = body.subspan(1);
      if (!wanted) {
        request.warn(file,
                     fmt::format("line {} is read as a header; --header no reads it as a point",
                                 header->line));
      }
    }
  }
  if (body.empty()) file.fail("has no rows of data");
  Columns columns = find_columns(sample, header, body);
  if (request.options.words_are_categorical) mark_columns_of_words(columns, body);
  columns.assign(file, request);
  const NumberStyle style = find_style(file, request, columns, body);
  return {sample.dialect,
          style,
          std::move(columns),
          {body[0].start, text.data() + text.size()},
          body[0].line};
}

}  // namespace hullproof
