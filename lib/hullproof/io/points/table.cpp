#include "hullproof/io/points/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/wording.hpp"
#include "hullproof/io/points/dates.hpp"
#include "hullproof/io/points/factors.hpp"
#include "hullproof/io/points/number_block.hpp"
#include "hullproof/io/points/table_comments.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// A run of whole rows, which one thread reads.
struct TableChunk {
  std::string_view text;
  std::size_t first_line = 0;
  std::size_t line_count = 0;
  NumberBlock numbers;
  Labels labels;
  /// The values of each categorical column.
  std::vector<Labels> factors;
  std::vector<std::uint32_t> lines;
  Rows dropped;
};

/// Cuts at line ends that have an even number of quotes before them, and so are in no cell.
std::vector<TableChunk> table_chunks(const TableLayout& layout) {
  constexpr std::size_t target = 1 << 20;
  std::vector<TableChunk> chunks;
  for (std::string_view rest = layout.body; !rest.empty();) {
    std::size_t size = 0;
    bool in_quotes = false;
    do {
      const std::size_t end = std::min(rest.find('\n', size == 0 ? target : size), rest.size() - 1);
      const std::string_view part = rest.substr(size, end + 1 - size);
      if (part.find('"') != std::string_view::npos) {
        in_quotes = in_quotes != (std::ranges::count(part, '"') % 2 == 1);
      }
      size = end + 1;
    } while (in_quotes && size < rest.size());
    chunks.emplace_back().text = rest.substr(0, size);
    rest.remove_prefix(size);
  }
  parallel_for(chunks.size(), [&](std::size_t k) {
    const std::string_view text = chunks[k].text;
    std::size_t count = 0;
    for (auto at = text.find('\n'); at < text.size(); at = text.find('\n', at + 1)) ++count;
    chunks[k].line_count = count;
  });
  std::size_t line = layout.first_line;
  for (TableChunk& chunk : chunks) chunk.first_line = std::exchange(line, line + chunk.line_count);
  return chunks;
}

/// The end of a decimal such as -12.50, of at most 19 digits; `first` itself if there is none.
const char* past_plain_number(const char* first, char decimal_mark, NumberBlock::Entry& entry) {
  const bool negative = *first == '-';
  const char* next = first + (negative ? 1 : 0);
  std::uint64_t magnitude = 0;
  const auto take_digits = [&] {
    const char* start = next;
    for (; static_cast<unsigned char>(*next - '0') < 10; ++next)
      magnitude = 10 * magnitude + (*next - '0');
    return static_cast<int>(std::min<std::ptrdiff_t>(next - start, 100));
  };
  const int whole = take_digits();
  int decimals = 0;
  if (*next == decimal_mark) {
    ++next;
    decimals = take_digits();
  }
  if (whole == 0 || whole + decimals > 19) return first;
  for (; decimals > 0 && magnitude % 10 == 0; --decimals) magnitude /= 10;
  entry = {magnitude, static_cast<std::int16_t>(-decimals), negative};
  return next;
}

/// The end of a run of ASCII without blanks, quotes, # and the separator.
const char* past_plain_word(const char* next, char separator) {
  while (static_cast<signed char>(*next) > '#' && *next != separator) ++next;
  return next;
}

class ChunkReader {
 public:
  ChunkReader(const InputFile& file, const TableLayout& layout, const ReadOptions& options,
              TableChunk& chunk)
      : file_(file),
        layout_(layout),
        roles_(layout.columns.roles),
        options_(options),
        chunk_(chunk),
        dimensions_(std::ranges::count(roles_, Role::coordinate)),
        categorical_(roles_.size()) {
    for (const auto& own : layout.columns.categorical) categorical_[own.first] = 1;
    chunk.factors.resize(layout.columns.categorical.size());
  }

  void read() {
    chunk_.numbers.entries.reserve(
        std::min((chunk_.line_count + 1) * dimensions_, chunk_.text.size() / 2 + 1));
    TableScanner scanner(chunk_.text, layout_.dialect, chunk_.first_line);
    const char separator = layout_.dialect.separator;
    const bool may_be_plain = !options_.as && chunk_.factors.empty() &&
                              layout_.columns.dates.empty() && !layout_.dialect.runs &&
                              !layout_.dialect.arff && separator != layout_.style.decimal_mark &&
                              std::ranges::count(roles_, Role::empty) == 0;
    while (true) {
      if (may_be_plain && read_plain_row(scanner)) continue;
      if (!scanner.next(row_)) break;
      if (is_comment()) continue;
      if (row_.broken_quote)
        fail("a quote is not closed, or text follows it; write \"\" for a quote in a cell");
      if (row_.cells.size() != roles_.size()) fit_width();
      const std::size_t before = chunk_.numbers.entries.size();
      if (read_cells()) {
        chunk_.lines.push_back(row_.line);
      } else {
        chunk_.numbers.truncate(before);
        chunk_.dropped.push_back(chunk_.lines.size() + chunk_.dropped.size());
      }
    }
  }

 private:
  /// Most rows are short decimals and bare words, and are read in one pass over their bytes. False,
  /// with nothing read, for any other.
  bool read_plain_row(TableScanner& scanner) {
    const std::string_view rest = scanner.rest();
    const std::size_t length = rest.find('\n');
    if (length == std::string_view::npos) return false;
    // Each loop below stops at the line's end, which is no digit and no part of a word.
    const char* end = rest.data() + length - (length > 0 && rest[length - 1] == '\r' ? 1 : 0);
    const char* next = rest.data();
    const char separator = layout_.dialect.separator;
    const std::size_t before = chunk_.numbers.entries.size();
    chunk_.numbers.entries.resize(before + dimensions_);
    NumberBlock::Entry* entry = chunk_.numbers.entries.data() + before;
    std::optional<TableCell> label;
    for (std::size_t column = 0; column < roles_.size(); ++column, ++next) {
      const char* first = next;
      next = roles_[column] == Role::coordinate
                 ? past_plain_number(first, layout_.style.decimal_mark, *entry++)
                 : past_plain_word(first, separator);
      if (roles_[column] == Role::label) label = {{first, next}};
      const bool ends_well = column + 1 == roles_.size() ? next == end : *next == separator;
      if (next == first || !ends_well ||
          (roles_[column] == Role::label && is_missing_label(*label))) {
        chunk_.numbers.entries.resize(before);
        return false;
      }
    }
    if (label) chunk_.labels.push(label->text);
    chunk_.lines.push_back(scanner.line());
    scanner.skip_line(rest.data() + length + 1);
    return true;
  }

  bool is_comment() const {
    if (!layout_.comments) return false;
    const RowKind kind = layout_.comments->kind_of(row_, layout_.columns);
    if (kind == RowKind::doubtful) {
      fail(fmt::format(
          "{} may start a comment or a row of data; {} passes over every "
          "row that starts with #, and {} reads them all",
          shown(row_.cells[0].text), option("comments", "yes"), option("comments", "no")));
    }
    return kind == RowKind::comment;
  }

  void fit_width() {
    std::vector<TableCell>& cells = row_.cells;
    const auto is_empty = [](const TableCell& cell) { return cell.text.empty(); };
    const std::size_t found = cells.size();

    if (layout_.dialect.separator == '\t' && count_filled(row_) == roles_.size()) {
      std::erase_if(cells, is_empty);
    }
    while (cells.size() > roles_.size() && is_empty(cells.back())) cells.pop_back();
    while (cells.size() < roles_.size() && roles_[cells.size()] == Role::empty)
      cells.emplace_back();
    if (cells.size() == roles_.size()) return;
    fail(fmt::format("{} where the table has {} columns; {}", counted(found, "cell"), roles_.size(),
                     found < roles_.size()
                         ? "complete the row, or start it with # and a blank to skip it"
                         : "put a cell that holds the separator in quotes"));
  }

  /// False for an incomplete row that is to be dropped.
  bool read_cells() {
    const TableCell* label = nullptr;
    bool complete = true;
    for (std::size_t column = 0; column < roles_.size(); ++column) {
      const TableCell& cell = row_.cells[column];
      if (categorical_[column] != 0) {
        if (is_missing_text(cell)) complete = drop_for(column);
      } else if (layout_.columns.dates.contains(column)) {
        if (!push_date(column)) complete = drop_for(column);
      } else if (roles_[column] == Role::coordinate) {
        ShortNumber number;
        if (!options_.as && parse_short_decimal(cell.text, layout_.style.decimal_mark, number)) {
          chunk_.numbers.push(number);
        } else if (!push_number(column)) {
          if (!is_missing_number(cell.text)) fail_not_a_number(column);
          complete = drop_for(column);
        }
      } else if (roles_[column] == Role::label) {
        label = &cell;
        if (is_missing_text(cell)) complete = drop_for(column);
      } else if (roles_[column] == Role::empty && !cell.text.empty()) {
        fail(column, fmt::format("{} is in a column that is empty above; {}", shown(cell.text),
                                 how_to_ignore(column)));
      }
    }
    if (!complete) return false;
    if (label != nullptr) push_text(*label, chunk_.labels);
    auto factor = chunk_.factors.begin();
    for (const auto& own : layout_.columns.categorical) push_text(row_.cells[own.first], *factor++);
    return true;
  }

  /// ARFF declares its values, and has one mark for a missing one.
  bool is_missing_text(const TableCell& cell) const {
    return layout_.dialect.arff ? cell.quote == 0 && (cell.text.empty() || cell.text == "?")
                                : is_missing_label(cell);
  }

  void push_text(const TableCell& cell, Labels& texts) const {
    cell.quote == 0 ? texts.push(cell.text) : texts.push(unescaped(cell, layout_.dialect));
  }

  bool push_number(std::size_t column) {
    const std::string_view text = row_.cells[column].text;
    try {
      if (chunk_.numbers.push_text(text, layout_.style.decimal_mark, options_.as)) return true;
      const std::optional<std::string> plain = plain_numeral(text, layout_.style);
      return plain && chunk_.numbers.push_text(*plain, '.', options_.as);
    } catch (const InputError& error) {
      fail(column, error.what());
    }
  }

  /// False if it is missing.
  bool push_date(std::size_t column) {
    const std::string_view text = row_.cells[column].text;
    if (is_missing_number(text)) return false;
    if (const std::optional<int> days = days_of_date(text))
      return chunk_.numbers.push_text(std::to_string(*days), '.', options_.as);
    fail(column,
         fmt::format("{} is not a date of the form 2024-12-31; write the dates so, or as "
                     "numbers; {} reads the column as categories, and {}",
                     shown(text), option("categorical", column + 1), how_to_ignore(column)));
  }

  bool drop_for(std::size_t column) const {
    if (options_.drop_incomplete) return false;
    const std::string_view text = row_.cells[column].text;
    fail(column, fmt::format("the {} is missing{}; {}, and {} the column",
                             roles_[column] == Role::label ? "label" : "value",
                             text.empty() ? "" : " (" + shown(text) + ")", how_to_drop_rows(),
                             option("ignore", column + 1)));
  }

  [[noreturn]] void fail_not_a_number(std::size_t column) const {
    const std::string_view text = row_.cells[column].text;
    const std::string word =
        lower_case(text.substr(text.starts_with('-') || text.starts_with('+')));
    if (word == "inf" || word == "infinity" || word == "\u221E") {
      fail(column, shown(text) + " is not finite; correct the cell, or remove the row");
    }
    if (layout_.columns.holds_counts(column)) fail(column, shown(text) + " is not a count");
    const char other = layout_.style.decimal_mark == '.' ? ',' : '.';
    if (plain_numeral(text, {other, true})) {
      fail(column,
           fmt::format("{} is not a number with the decimal mark '{}'; use one mark "
                       "throughout, or give {}",
                       shown(text), layout_.style.decimal_mark, option("decimal", {&other, 1})));
    }
    const std::string above_data =
        row_.line != layout_.first_line || layout_.dialect.arff ? ""
        : layout_.columns.names.empty()
            ? "; " + option("header", "yes") + " reads the line as a header"
            : "; if the line holds units, start it with # and a blank";
    fail(column,
         fmt::format("{} is not a number; {} makes this column the label, and {}; {} reads it as "
                     "categories{}",
                     shown(text), option("label", column + 1), how_to_ignore(column),
                     option("categorical", column + 1), above_data));
  }

  [[noreturn]] void fail(std::string_view message) const { file_.fail(row_.line, message); }
  [[noreturn]] void fail(std::size_t column, std::string_view message) const {
    throw FileError(fmt::format("{}, line {}, {}: {}", file_.name(), row_.line,
                                layout_.columns.describe(column), message));
  }

  const InputFile& file_;
  const TableLayout& layout_;
  const std::vector<Role>& roles_;
  const ReadOptions& options_;
  TableChunk& chunk_;
  std::size_t dimensions_;
  std::vector<char> categorical_;
  TableRow row_;
};

/// The values of each categorical column in all rows, with their levels settled.
std::vector<Labels> gathered_factors(const InputFile& file, const Columns& columns,
                                     const std::vector<TableChunk>& chunks,
                                     const std::vector<std::uint32_t>& lines,
                                     std::optional<std::size_t> most_levels) {
  std::vector<Labels> factors;
  for (const auto& [column, declared] : columns.categorical) {
    Labels values;
    for (const TableChunk& chunk : chunks) values.append(chunk.factors[factors.size()]);
    if (const auto bad = std::ranges::find_if_not(values.names, is_utf8);
        bad != values.names.end()) {
      const auto first = std::ranges::find(values.indices, bad - values.names.begin());
      file.fail(lines[first - values.indices.begin()],
                fmt::format("{} in {} is not UTF-8; save the file as UTF-8", shown(*bad),
                            columns.describe(column)));
    }
    settle_levels(values, declared);
    const std::size_t levels = std::set(values.indices.begin(), values.indices.end()).size();
    if (most_levels && levels > *most_levels) {
      file.fail(fmt::format("{} has {} different values, such as {}, and the limit is {}; {}",
                            columns.describe(column), levels, shown(values.names[0]), *most_levels,
                            how_to_ignore(column)));
    }
    factors.push_back(std::move(values));
  }
  return factors;
}

}  // namespace

Records read_table(const InputFile& file, const TableLayout& layout, const Request& request) {
  std::vector<TableChunk> chunks = table_chunks(layout);
  read_in_parallel(chunks.size(), [&](std::size_t k) {
    ChunkReader(file, layout, request.options, chunks[k]).read();
  });
  Labels labels;
  std::vector<std::uint32_t> lines;
  Rows dropped;
  std::vector<std::size_t> first_rows;
  for (const TableChunk& chunk : chunks) {
    first_rows.push_back(lines.size());
    const std::size_t before = lines.size() + dropped.size();
    for (const std::uint32_t record : chunk.dropped) dropped.push_back(before + record);
    labels.append(chunk.labels);
    lines.insert(lines.end(), chunk.lines.begin(), chunk.lines.end());
  }
  if (lines.empty()) file.fail(dropped.empty() ? "has no rows of data" : "has no complete row");
  const Columns& columns = layout.columns;
  const std::vector<Labels> factors =
      gathered_factors(file, columns, chunks, lines, request.options.most_levels);
  std::vector<Feature> variables = variables_of(columns, factors);
  const std::size_t dimensions = variables.size();
  require_size(lines.size(), dimensions);
  if (columns.names.empty() && factors.empty()) variables.clear();
  const auto block = [&](std::size_t k, NumberBlock& coded) -> const NumberBlock& {
    if (factors.empty()) return chunks[k].numbers;
    code_factors(chunks[k].numbers, first_rows[k], chunks[k].lines.size(), columns, factors, coded);
    return coded;
  };
  return {assemble(dimensions, text_radix(request.options.as), chunks.size(), block),
          columns,
          std::move(labels),
          std::move(lines),
          std::move(dropped),
          {std::move(variables)}};
}

}  // namespace hullproof
