#include "hullproof/io/points/table_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

bool names_an_outcome(const TableCell& cell) {
  const std::string word = lower_case(cell.text);
  return is_label_name(word) || word == "y" || word == "outcome";
}

/// What is written in place of a measurement, such as <1, and is no unit.
bool stands_for_a_number(const TableCell& cell) {
  constexpr std::array bounds = {"<", ">", "~", "\u2264", "\u2265"};
  constexpr std::array words = {"trace", "nd", "n.d.", "bdl", "lod", "loq", "missing", "unknown"};
  const auto leads = [&](const char* mark) { return cell.text.starts_with(mark); };
  return (std::ranges::any_of(bounds, leads) && !cell.text.ends_with('>')) ||
         std::ranges::count(words, lower_case(cell.text)) > 0 || is_spreadsheet_error(cell.text);
}

/// Whether the cells before the last are 0, 1, 2, ..., as pandas names columns.
bool counts_columns(const TableRow& row) {
  const std::size_t first = row.cells[0].text.empty() ? 1 : 0;
  for (std::size_t k = first; k + 1 < row.cells.size(); ++k) {
    if (row.cells[k].text != std::to_string(k - first)) return false;
  }
  return row.cells.size() >= first + 3;
}

/// Whether its numbers rise or fall throughout, as years and wavelengths do.
bool is_scale(const TableRow& row) {
  std::vector<double> values;
  for (const TableCell& cell : row.cells) {
    if (const auto value = parse_number(cell.text)) values.push_back(value->get_d());
  }
  return std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
         std::ranges::adjacent_find(values, std::less_equal()) == values.end();
}

class HeaderFinder {
 public:
  HeaderFinder(const InputFile& file, const TableSample& sample, const CommentRule& comments,
               const Request& request)
      : file_(file), sample_(sample), comments_(comments), request_(request) {}

  HeaderAndBody split() const {
    const std::optional<bool> wanted = request_.options.header;
    SampleRows body = sample_.rows;
    std::optional<std::size_t> found = wanted == false ? std::nullopt : header_over_numbers();
    if (!found && wanted != false && sample_.words) found = header_over_words();
    if (found) return {uncommented(body[*found]), without_units(body.subspan(*found + 1))};
    while (!body.empty() && is_title(body[0])) body = body.subspan(1);
    if (body.empty() || !(wanted ? *wanted : is_numeric_header(body))) return {{}, body};
    if (!wanted) {
      request_.warn(file_, fmt::format("line {} is read as a header; {} reads it as a point",
                                       body[0].line, option("header", "no")));
    }
    return {body[0], body.subspan(1)};
  }

 private:
  bool is_comment(const TableRow& row) const { return comments_.kind_of(row) == RowKind::comment; }
  bool may_be_comment(const TableRow& row) const {
    return sample_.comments != false && is_marked(row);
  }
  /// R writes a header one cell short, over row names.
  std::size_t shift_of(const TableRow& row) const {
    return row.cells.size() + 1 == sample_.width ? 1 : 0;
  }

  [[noreturn]] void fail_in_doubt(const TableRow& row) const {
    file_.fail(row.line, fmt::format("this may be a header or a row of data; {} or {} says which",
                                     option("header", "yes"), option("header", "no")));
  }

  /// For each cell, whether a later row has it too, `shift` columns to the right. Classes may be
  /// sorted, so this reads the whole file, unless `end` comes sooner.
  std::vector<bool> recurring(const TableRow& row, std::size_t shift,
                              const char* end = nullptr) const {
    std::vector<bool> found(row.cells.size());
    TableScanner scanner({row.start, end != nullptr ? end : sample_.end}, sample_.dialect, 1);
    TableRow other;
    scanner.next(other);
    while (scanner.next(other)) {
      if (sample_.starts_as_comment(other)) continue;
      for (std::size_t k = 0; k < found.size() && k + shift < other.cells.size(); ++k) {
        if (other.cells[k + shift].text == row.cells[k].text && !is_missing_label(row.cells[k]))
          found[k] = true;
      }
    }
    return found;
  }

  /// The filled cells that stand in columns of numbers, or in the others.
  std::vector<std::size_t> cells_over(bool numbers, const TableRow& row, std::size_t shift) const {
    std::vector<std::size_t> cells;
    for (std::size_t k = 0; k < row.cells.size() && k + shift < sample_.width; ++k) {
      if (sample_.numeric[k + shift] == numbers && !row.cells[k].text.empty()) cells.push_back(k);
    }
    return cells;
  }

  /// Whether the row has words, and no number, where the data has numbers.
  bool is_wording(const TableRow& row) const {
    bool words = false;
    const std::size_t shift = shift_of(row);
    for (const std::size_t k : cells_over(true, row, shift)) {
      if (sample_.holds_value(row.cells[k], k + shift)) return false;
      const std::string word = lower_case(row.cells[k].text);
      words = words || !(is_missing_number(word) || word == "inf" || word == "-inf");
    }
    return words;
  }

  /// Whether a row of words has a stand-in for a number, or a class or a level of later rows.
  bool resembles_data(const TableRow& row) const {
    const std::size_t shift = shift_of(row);
    const auto stands_in = [&](std::size_t k) { return stands_for_a_number(row.cells[k]); };
    if (std::ranges::any_of(cells_over(true, row, shift), stands_in)) return true;
    const std::vector<std::size_t> words = cells_over(false, row, shift);
    if (words.empty()) return false;
    const std::vector<bool> again = recurring(row, shift);
    return std::ranges::any_of(words, [&](std::size_t k) { return again[k]; });
  }

  /// The same for the first row of words. A column may be named after one of its values, so this
  /// takes more evidence, unless a row above can be the header.
  bool first_resembles_data(const TableRow& row, bool has_rival) const {
    if (request_.options.header == true) return false;
    const std::size_t shift = shift_of(row);
    std::set<std::string_view> names;
    for (const std::size_t k : cells_over(true, row, shift)) {
      if (!stands_for_a_number(row.cells[k])) names.insert(row.cells[k].text);
    }
    if (names.size() > 1 && !has_rival) return false;
    const bool is_named = std::ranges::any_of(row.cells, names_an_outcome);
    if (is_named && !names.empty()) return false;
    if (!is_named && names.empty()) return true;
    const std::vector<std::size_t> words = cells_over(false, row, shift);
    return !words.empty() && recurring(row, shift)[words.back()];
  }

  bool is_whole_record(const TableRow& row) const {
    if (row.cells.size() < sample_.width || sample_.starts_as_comment(row)) return false;
    for (std::size_t column = 0; column < sample_.width; ++column) {
      if (sample_.numeric[column] && !sample_.holds_value(row.cells[column], column)) return false;
    }
    return true;
  }

  /// The row without the # that numpy.savetxt puts before a header.
  TableRow uncommented(TableRow row) const {
    if (!may_be_comment(row) || (row.cells[0].text == "#" && !sample_.dialect.runs)) return row;
    row.cells[0].text = after_mark(row);
    if (row.cells[0].text.empty() && row.cells.size() > 1) row.cells.erase(row.cells.begin());
    return row;
  }

  /// The fullest row of words above the first whole record, if one is as wide as the table, or
  /// one short.
  std::optional<std::size_t> header_over_numbers() const {
    const SampleRows rows = sample_.rows;
    const auto numeric = static_cast<std::size_t>(std::ranges::count(sample_.numeric, true));
    std::optional<std::size_t> best;
    std::tuple<bool, std::size_t> best_merit;
    for (std::size_t k = 0; k < rows.size() && !is_whole_record(rows[k]); ++k) {
      const TableRow row = uncommented(rows[k]);
      const std::size_t filled = count_filled(row);
      if (row.cells.size() + 1 < sample_.width || filled > sample_.width || filled + 1 < numeric ||
          !is_wording(row)) {
        continue;
      }
      const std::tuple merit(!may_be_comment(rows[k]), filled);
      // Of two such rows the second holds units, unless an empty line sets the first apart.
      const bool apart = k > 0 && rows[k - 1].line + 1 < row.line;
      const bool is_better = !best || merit > best_merit || (merit == best_merit && apart);
      // What stands above may be a title, unless it fills the table's width as a header does.
      const bool has_rival = best && std::get<0>(best_merit) && std::get<1>(best_merit) > 1 &&
                             std::get<1>(best_merit) + 1 >= sample_.width;
      if (has_rival && !apart ? resembles_data(row) : first_resembles_data(row, has_rival)) {
        const bool ends_title =
            !has_rival && k + 1 < rows.size() && row.line + 1 < rows[k + 1].line;
        if (is_comment(rows[k]) || ends_title) continue;
        break;
      }
      if (!is_better) continue;
      best = k;
      best_merit = merit;
    }
    return best;
  }

  /// Where no column of numbers shows the header: the first row of the table's width, or one short,
  /// if it has no number and its last cell is no class.
  std::optional<std::size_t> header_over_words() const {
    const SampleRows rows = sample_.rows;
    const auto first = std::ranges::find_if(rows, [&](const TableRow& row) {
      return !is_comment(row) && row.cells.size() + 1 >= sample_.width && count_filled(row) > 1;
    });
    if (first == rows.end() || first->cells.size() > sample_.width ||
        std::ranges::any_of(first->cells, holds_number)) {
      return std::nullopt;
    }
    const std::size_t place = first - rows.begin();
    if (request_.options.header == true) return place;
    const std::size_t shift = shift_of(*first);
    const std::vector<std::size_t> words = cells_over(false, *first, shift);
    if (words.empty() || !cells_over(true, *first, shift).empty()) return std::nullopt;
    const std::vector<bool> again = recurring(*first, shift);
    const auto known = std::ranges::count(again, true);
    const bool is_named = std::ranges::any_of(first->cells, names_an_outcome);
    if (again[words.back()]) {
      if (is_named && known == 1) fail_in_doubt(*first);
      return std::nullopt;
    }
    if (known > 0 && !is_named) fail_in_doubt(*first);
    return place;
  }

  SampleRows without_units(SampleRows body) const {
    SampleRows rest = body;
    std::vector<std::size_t> lines;
    for (; !rest.empty() && is_wording(rest[0]); rest = rest.subspan(1)) {
      if (is_comment(rest[0])) continue;
      if (resembles_data(rest[0])) break;
      if (!may_be_comment(rest[0])) lines.push_back(rest[0].line);
    }
    // Then it is the numbers that are out of place.
    if (lines.size() > rest.size()) return body;
    for (const std::size_t line : lines) {
      request_.warn(file_,
                    fmt::format("line {} has no numbers, and is read as part of the header", line));
    }
    return rest;
  }

  /// A comment, or words that do not fill the table's width and that the rows below do not share.
  bool is_title(const TableRow& row) const {
    if (is_comment(row)) return true;
    const std::size_t filled = count_filled(row);
    const std::size_t numbers = std::ranges::count_if(row.cells, holds_number);
    if (holds_number(row.cells[0]) || stands_for_a_number(row.cells[0]) || 2 * numbers >= filled ||
        (row.cells.size() == sample_.width && filled > 1)) {
      return false;
    }
    // A short row may lack its first cells or its last.
    for (const std::size_t shift : {std::size_t{0}, shift_of(row)}) {
      const std::vector<bool> again = recurring(row, shift, sample_.last_row_end);
      const auto recurs = [&](std::size_t k) { return again[k]; };
      if (std::ranges::any_of(cells_over(false, row, shift), recurs)) return false;
    }
    return true;
  }

  /// Whether a first row that holds numbers is a header all the same: "400,410,class", "0,1,2,3".
  bool is_numeric_header(SampleRows rows) const {
    const TableRow& first = rows[0];
    const std::size_t last = first.cells.size() - 1;
    for (const std::size_t column : {std::size_t{0}, last}) {
      if (!is_label_name(first.cells[column].text) || recurring(first, 0)[column]) continue;
      if (!is_scale(first) && column < sample_.width && !sample_.numeric[column])
        fail_in_doubt(first);
      return true;
    }
    if (!counts_columns(first) || rows.size() < 2) return false;
    if (first.cells[0].text.empty() && rows[1].cells[0].text == "0") return true;
    if (rows.size() < 20 || last >= sample_.width) return false;
    const std::vector<bool> again = recurring(first, 0);
    const bool counts_on = first.cells[last].text == std::to_string(last);
    const auto known = static_cast<std::size_t>(std::ranges::count(again, true));
    if (again[last]) {
      if (counts_on && known == 1) fail_in_doubt(first);
      return false;
    }
    const bool is_name = sample_.numeric[last] ? !holds_number(first.cells[last])
                                               : counts_on || names_an_outcome(first.cells[last]);
    // A short row of small whole numbers may count by chance.
    if (!is_name && last < 4 && (known == last || !counts_on)) fail_in_doubt(first);
    return true;
  }

  const InputFile& file_;
  const TableSample& sample_;
  const CommentRule& comments_;
  const Request& request_;
};

}  // namespace

HeaderAndBody split_off_header(const InputFile& file, const TableSample& sample,
                               const CommentRule& comments, const Request& request) {
  return HeaderFinder(file, sample, comments, request).split();
}

}  // namespace hullproof
