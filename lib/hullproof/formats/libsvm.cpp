#include "hullproof/formats/libsvm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "hullproof/formats/number_block.hpp"
#include "hullproof/formats/table_scanner.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

struct SparseValue {
  std::size_t index;
  std::string_view text;
};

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

struct SparseRow {
  std::uint32_t line;
  std::string_view label;
  std::vector<SparseValue> values;
};

SparseRow sparse_row(const InputFile& file, std::string_view text, std::uint32_t line) {
  SparseRow row{line, take_word(text), {}};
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
    if (is_svmlight_field(word)) continue;
    const std::optional<SparseValue> value = sparse_value(word);
    if (!value) file.fail(line, shown(word) + " is not of the form index:value");
    if (value->index > max_dimensions) {
      file.fail(line,
                fmt::format("index {} is past the limit of {}", value->index, max_dimensions));
    }
    row.values.push_back(*value);
  }
  std::ranges::sort(row.values, {}, &SparseValue::index);
  const auto twice = std::ranges::adjacent_find(row.values, {}, &SparseValue::index);
  if (twice != row.values.end()) file.fail(line, fmt::format("index {} comes twice", twice->index));
  return row;
}

/// Adds the row in full, with column k holding index k + `base`.
void push_sparse_row(const InputFile& file, const SparseRow& row, std::size_t base,
                     const Columns& columns, const ReadOptions& options, NumberBlock& block) {
  auto next = row.values.begin();
  for (std::size_t column = 0; column < columns.roles.size(); ++column) {
    const bool given = next != row.values.end() && next->index == column + base;
    const std::string_view text = given ? (next++)->text : "";
    if (columns.roles[column] != Role::coordinate) continue;
    try {
      if (!given) {
        block.push({});
      } else if (!block.push_text(text, '.', options.as)) {
        throw InputError(shown(text) + (is_missing_number(text)
                                            ? " is missing; --drop-incomplete leaves such rows out"
                                            : " is not a finite number"));
      }
    } catch (const InputError& error) {
      file.fail(row.line, fmt::format("index {}: {}", column + base, error.what()));
    }
  }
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
    file.fail("a LIBSVM row starts with its label, so --label does not apply");
  std::vector<SparseRow> rows;
  const std::optional<std::size_t> declared =
      request.options.first_index ? request.options.first_index : declared_first_index(text);
  std::size_t base = declared.value_or(1);
  std::size_t last_index = 0;
  for (std::uint32_t line = 1; !text.empty(); ++line) {
    const std::string_view content = take_uncommented_line(text);
    if (content.empty()) continue;
    const SparseRow& row = rows.emplace_back(sparse_row(file, content, line));
    if (row.values.empty()) continue;
    if (declared > row.values.front().index) {
      file.fail(line, "there is an index 0, where indices start at 1; --first-index 0 reads it");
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
      request.warn(file,
                   fmt::format("neither index 0 nor index {} occurs, so they may start at 0 or "
                               "at 1; 1 is taken, and --first-index says which",
                               width));
      request.note("the indices are taken to start at 1");
    }
  }
  require_size(rows.size(), width);
  Columns columns{{}, std::vector(width, Role::coordinate)};
  Request unlabelled = request;
  unlabelled.options.labels_file = file.name();
  columns.assign(file, unlabelled);

  const auto is_missing = [&](const SparseValue& value) {
    return columns.roles[value.index - base] == Role::coordinate && is_missing_number(value.text);
  };
  NumberBlock block;
  Labels labels;
  std::vector<std::uint32_t> lines;
  Rows dropped;
  for (const SparseRow& row : rows) {
    const bool unlabelled_row = !request.options.labels_file && is_missing_label({row.label});
    if (unlabelled_row && !request.options.drop_incomplete) {
      file.fail(row.line, "the label is missing; --drop-incomplete leaves such rows out");
    }
    if (request.options.drop_incomplete &&
        (unlabelled_row || std::ranges::any_of(row.values, is_missing))) {
      dropped.push_back(lines.size() + dropped.size());
      continue;
    }
    push_sparse_row(file, row, base, columns, request.options, block);
    labels.push(row.label);
    lines.push_back(row.line);
  }
  if (lines.empty()) file.fail("has no complete row");
  labels.merge_numbers();
  const auto whole = [&](std::size_t, NumberBlock&) -> const NumberBlock& { return block; };
  return {assemble(columns.with(Role::coordinate).size(), text_radix(request.options.as), 1, whole),
          columns, std::move(labels), std::move(lines), std::move(dropped)};
}

}  // namespace hullproof
