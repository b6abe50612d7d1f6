#include "hullproof/io/points/libsvm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "hullproof/io/points/sparse_rows.hpp"
#include "hullproof/io/points/table_scanner.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/model/sparse_points.hpp"

namespace hullproof {
namespace {

std::optional<SparseValue> sparse_value(std::string_view word) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), index);
  if (error != std::errc() || end == word.end() || *end != ':') return std::nullopt;
  return SparseValue{index, {end + 1, word.end()}};
}

/// SVMlight's query, slack and cost of a row, none of which is a coordinate.
bool is_svmlight_field(std::string_view word) {
  return word.starts_with("qid:") || word.starts_with("sid:") || word.starts_with("cost:");
}

/// From the comment that scikit-learn writes above the rows.
std::optional<std::size_t> declared_first_index(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (!line.empty() && !line.starts_with('#')) break;
    const std::string words = lower_case(line);
    if (words.find("indices are zero-based") != std::string::npos) return 0;
    if (words.find("indices are one-based") != std::string::npos) return 1;
  }
  return std::nullopt;
}

std::string_view take_uncommented_line(std::string_view& text) {
  const std::string_view line = take_line(text);
  return trimmed(line.substr(0, line.find('#')));
}

struct LibsvmRow : SparseRow {
  std::string_view label;
};

LibsvmRow libsvm_row(const InputFile& file, std::string_view text, std::uint32_t line) {
  LibsvmRow row{{line, {}}, take_word(text)};
  row.values.reserve(std::ranges::count(text, ':'));
  if (row.label.find(':') != std::string_view::npos) {
    file.fail(
        line,
        "the row does not start with a plain label; multi-label files and weights are not read");
  }
  if (row.label.find(',') != std::string_view::npos) {
    file.fail(line, shown(row.label) +
                        " lists labels, as a multi-label file does; each point needs one class");
  }
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    const std::optional<SparseValue> value = sparse_value(word);
    if (!value && is_svmlight_field(word)) continue;
    if (!value) file.fail(line, shown(word) + " is not of the form index:value");
    if (value->index >= max_sparse_dimensions) {
      file.fail(line, fmt::format("index {} is past the limit of {}", value->index,
                                  max_sparse_dimensions - 1));
    }
    row.values.push_back(*value);
  }
  if (!std::ranges::is_sorted(row.values, {}, &SparseValue::index))
    std::ranges::sort(row.values, {}, &SparseValue::index);
  const auto twice = std::ranges::adjacent_find(row.values, {}, &SparseValue::index);
  if (twice != row.values.end()) file.fail(line, fmt::format("index {} comes twice", twice->index));
  return row;
}

std::vector<LibsvmRow> libsvm_rows(const InputFile& file, std::string_view text) {
  std::vector<std::pair<std::uint32_t, std::string_view>> lines;
  for (std::uint32_t line = 1; !text.empty(); ++line) {
    const std::string_view content = take_uncommented_line(text);
    if (!content.empty()) lines.emplace_back(line, content);
  }
  constexpr std::size_t step = 2048;
  std::vector<LibsvmRow> rows(lines.size());
  read_in_parallel((rows.size() + step - 1) / step, [&](std::size_t block) {
    for (std::size_t k = block * step; k < std::min(rows.size(), (block + 1) * step); ++k)
      rows[k] = libsvm_row(file, lines[k].second, lines[k].first);
  });
  return rows;
}

/// A file may have billions of columns, so only the first few, and any up to the last that is left
/// out, get a role. The others are coordinates.
Columns leading_columns(const InputFile& file, std::size_t width, const Request& request) {
  Columns columns{{}, std::vector(std::min<std::size_t>(width, 1000), Role::coordinate)};
  for (const std::string_view name : request.options.ignore) {
    const std::size_t number = whole_number(name).value_or(0);
    if (number == 0 || number > width) {
      file.fail(fmt::format(
          "{}: there is no column {}; give a number from 1 to {}, as there is no header",
          option("ignore"), shown(name), width));
    }
    columns.roles.resize(std::max(columns.roles.size(), std::min(width, number + 1)));
    columns.roles[number - 1] = Role::ignored;
  }
  const std::size_t dimensions = width - std::ranges::count(columns.roles, Role::ignored);
  if (request.inputs.value_or(dimensions) != dimensions) {
    file.fail(fmt::format("has {} columns to read, where {} are needed", dimensions,
                          request.inputs.value_or(0)));
  }
  if (dimensions == 0) file.fail("no column is left for coordinates");
  return columns;
}

/// Turns indices from `base` into coordinates, without the columns that are left out.
void renumber(SparseRow& row, std::size_t base, const std::vector<std::size_t>& ignored) {
  std::erase_if(row.values, [&](const SparseValue& value) {
    return std::ranges::binary_search(ignored, value.index - base);
  });
  for (SparseValue& value : row.values)
    value.index -= base + (std::ranges::lower_bound(ignored, value.index - base) - ignored.begin());
}

}  // namespace

bool is_libsvm(std::string_view text) {
  for (int seen = 0; seen < 100 && !text.empty();) {
    std::string_view line = take_uncommented_line(text);
    if (line.empty()) continue;
    ++seen;
    take_word(line);
    const std::string_view second = take_word(line);
    if (second.empty()) continue;
    // In a table, a time of day such as 12:30 is followed by cells of another form.
    const std::string_view third = take_word(line);
    const std::optional<SparseValue> value = sparse_value(second);
    return is_svmlight_field(second) ||
           (value && value->text.find_first_of(":,;") == std::string_view::npos &&
            (third.empty() || third.find(':') != std::string_view::npos));
  }
  return false;
}

Records read_libsvm(const InputFile& file, std::string_view text, const Request& request) {
  if (request.options.label)
    file.fail("a LIBSVM row starts with its label, so " + option("label") + " does not apply");
  if (!request.options.categorical.empty())
    file.fail(option("categorical") + " applies to tables and ARFF only");
  std::vector<LibsvmRow> rows = libsvm_rows(file, text);
  const std::optional<std::size_t> declared =
      request.options.first_index ? request.options.first_index : declared_first_index(text);
  std::size_t base = declared.value_or(1);
  std::size_t last_index = 0;
  for (const LibsvmRow& row : rows) {
    if (row.values.empty()) continue;
    if (declared > row.values.front().index) {
      file.fail(row.line, "there is an index 0, where indices start at 1; " +
                              option("first-index", 0) + " reads it");
    }
    base = std::min(base, row.values.front().index);
    last_index = std::max(last_index, row.values.back().index);
  }
  // The last coordinates may be zero in every row.
  std::size_t width = last_index + 1 - base;
  if (const std::size_t needed = request.inputs.value_or(0) + request.options.ignore.size();
      request.inputs && needed > width) {
    width = needed;
    if (base == 1 && !declared) {
      file.fail(
          fmt::format("neither index 0 nor index {} occurs, so they may start at 0, as "
                      "scikit-learn writes them, or at 1; {} says which",
                      width, option("first-index")));
    }
  }
  Columns columns = leading_columns(file, width, request);
  const std::vector<std::size_t> ignored = columns.with(Role::ignored);

  const auto is_missing = [](const SparseValue& value) { return is_missing_number(value.text); };
  std::vector<SparseRow> kept;
  Labels labels;
  std::vector<std::uint32_t> lines;
  Rows dropped;
  for (LibsvmRow& row : rows) {
    renumber(row, base, ignored);
    const bool unlabelled_row = !request.options.labels_file && is_missing_label({row.label});
    if (unlabelled_row && !request.options.drop_incomplete) {
      file.fail(row.line, "the label is missing; " + how_to_drop_rows());
    }
    if (request.options.drop_incomplete &&
        (unlabelled_row || std::ranges::any_of(row.values, is_missing))) {
      dropped.push_back(lines.size() + dropped.size());
      continue;
    }
    labels.push(row.label);
    lines.push_back(row.line);
    kept.push_back({row.line, std::move(row.values)});
  }
  if (lines.empty()) file.fail("has no complete row");
  labels.merge_numbers();
  const auto describe = [&](std::size_t column) {
    for (const std::size_t other : ignored) column += other <= column ? 1 : 0;
    return fmt::format("index {}", column + base);
  };
  return {sparse_coordinates(file, kept, width - ignored.size(), request.options.as, describe),
          std::move(columns),
          std::move(labels),
          std::move(lines),
          std::move(dropped),
          {.first_index = base}};
}

}  // namespace hullproof
