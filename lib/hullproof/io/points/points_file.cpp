#include "hullproof/io/points/points_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/points/arff.hpp"
#include "hullproof/io/points/counts.hpp"
#include "hullproof/io/points/division.hpp"
#include "hullproof/io/points/idx.hpp"
#include "hullproof/io/points/libsvm.hpp"
#include "hullproof/io/points/npy.hpp"
#include "hullproof/io/points/plausibility.hpp"
#include "hullproof/io/points/table.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

std::optional<Array> binary_array(const InputFile& file) {
  if (is_npy(file.bytes())) return npy_array(file);
  if (is_idx(file.bytes())) return idx_array(file);
  return std::nullopt;
}

std::string with_stand_ins(std::string_view text) {
  const std::string stand_in = to_string(non_finite_stand_in);
  std::string result;
  while (!text.empty()) {
    const std::string_view word =
        text.substr(0, std::max<std::size_t>(text.find_first_of(" \t\r\n,;|\"+-"), 1));
    const std::string lower = lower_case(word);
    result += lower == "inf" || lower == "infinity" || lower == "nan" ? stand_in : word;
    text.remove_prefix(word.size());
  }
  return result;
}

Records read_records(InputFile& file, const Request& request) {
  try {
    if (const std::optional<Array> array = binary_array(file))
      return read_array(file, *array, request);
    const std::string finite = request.options.non_finite ? with_stand_ins(file.text()) : "";
    const std::string_view text = request.options.non_finite ? finite : file.text();
    if (is_arff(text)) return read_arff(file, text, request);
    if (is_libsvm(text)) return read_libsvm(file, text, request);
    return read_table(file, find_layout(file, text, request), request);
  } catch (const FileError&) {
    throw;
  } catch (const InputError& error) {
    file.fail(error.what());
  }
}

/// Whether points with categorical columns have a label shows only when their width is known.
Records read_fitting_records(InputFile& file, const Request& request) {
  Records records = read_records(file, request);
  const std::size_t width = records.coordinates.dimensions();
  if (request.inputs.value_or(width) == width) return records;
  if (!request.options.label && !records.labels.indices.empty() && width < request.inputs) {
    Request unlabelled = request;
    unlabelled.options.unlabelled = true;
    unlabelled.options.warn = unlabelled.options.note = nullptr;
    try {
      records = read_records(file, unlabelled);
      if (records.coordinates.dimensions() == request.inputs) return records;
    } catch (const InputError&) {
      // The last column is a label after all.
    }
  }
  file.fail(
      fmt::format("has {} coordinates, with one for each value of a categorical column, "
                  "where {} are needed",
                  width, request.inputs.value_or(0)));
}

/// Whether the first line names the labels. It is unique then, and no number among numbers, but
/// for the 0 that pandas writes.
bool heads_labels(const std::vector<std::string>& texts, std::size_t records) {
  if (texts.empty() || std::ranges::count(texts, texts[0]) > 1) return false;
  if (texts.size() == records + 1)
    return texts[0] == "0" || !std::ranges::all_of(texts, is_numeral);
  // Were such a header taken for a label, it would make up for one that is missing.
  return is_label_name(texts[0]) && lower_case(texts[0]) != "target";
}

/// One label a line, perhaps after a header.
Labels text_labels(InputFile& file, std::size_t records) {
  const Dialect dialect{'\t', true};
  TableScanner scanner(file.text(), dialect, 1);
  std::vector<std::string> texts;
  for (TableRow row; scanner.next(row);) {
    if (row.cells.size() != 1 || is_missing_label(row.cells[0])) {
      file.fail(row.line, "one label a line is needed");
    }
    texts.push_back(unescaped(row.cells[0], dialect));
  }
  const bool header = heads_labels(texts, records);
  Labels labels;
  for (std::size_t k = header ? 1 : 0; k < texts.size(); ++k) labels.push(texts[k]);
  return labels;
}

Labels labels_from(const std::string& path, const InputFile& data, const Records& records) {
  InputFile file(path);
  const std::size_t count = records.lines.size() + records.dropped.size();
  const std::optional<Array> array = binary_array(file);
  Labels labels = array ? array_labels(file, *array) : text_labels(file, count);
  if (labels.indices.size() != count) {
    file.fail(fmt::format("has {} labels, but {} has {} points", labels.indices.size(), data.name(),
                          count));
  }
  constexpr std::uint32_t gone = -1;
  for (const std::uint32_t record : records.dropped) labels.indices[record] = gone;
  std::erase(labels.indices, gone);
  return labels;
}

void require_text_labels(const InputFile& file, const Records& records) {
  const Labels& labels = records.labels;
  for (std::uint32_t k = 0; k < labels.names.size(); ++k) {
    if (is_utf8(labels.names[k])) continue;
    const auto first = std::ranges::find(labels.indices, k);
    if (first == labels.indices.end()) continue;
    file.fail(
        records.lines[first - labels.indices.begin()],
        fmt::format("the label {} is not UTF-8; save the file as UTF-8", shown(labels.names[k])));
  }
}

void note_changes(const InputFile& file, const Records& records, const Request& request) {
  if (const std::size_t count = records.dropped.size(); count > 0) {
    const std::string notice =
        fmt::format("{} {} left out", counted(count, "incomplete row"), is_or_are(count));
    request.warn(file, notice);
    request.note(notice);
  }
  std::vector<std::string> ignored;
  for (const std::size_t column : records.columns.with(Role::ignored)) {
    ignored.push_back(records.columns.describe(column));
  }
  if (!ignored.empty()) {
    request.note(
        fmt::format("{} {} left out", fmt::join(ignored, ", "), is_or_are(ignored.size())));
  }
  std::vector<std::string> coded;
  for (const auto& own : records.columns.categorical)
    coded.push_back(records.columns.describe(own.first));
  if (!coded.empty()) {
    request.note(fmt::format("{} {} categorical", fmt::join(coded, ", "), is_or_are(coded.size())));
  }
  for (const std::size_t column : records.columns.dates)
    request.note(records.columns.describe(column) + " is read as days since 1970-01-01");
  if (request.options.unlabelled) request.note("no column is a label");
  if (const std::optional<Precision> as = request.options.as) {
    request.note(fmt::format("every number is rounded to {}", precision_name(*as)));
  }
}

}  // namespace

bool may_lack_labels(InputFile& file, const ReadOptions& options) {
  if (options.label || options.labels_file || options.has_counts()) return false;
  if (binary_array(file)) return true;
  const std::string_view text = file.text();
  if (is_libsvm(text)) return false;
  Request request{options, std::nullopt};
  request.options.unlabelled = true;
  request.options.warn = request.options.note = nullptr;
  const Columns columns = is_arff(text) ? read_records(file, request).columns
                                        : find_layout(file, text, request).columns;
  return columns.names.empty() ||
         !is_label_name(columns.names[columns.with(Role::coordinate).back()]);
}

Inputs read_inputs(InputFile& file, std::optional<std::size_t> dimensions,
                   const ReadOptions& options) {
  if (options.label && options.labels_file)
    throw InputError(fmt::format("give {} or {}, not both", option("label"), option("labels")));
  if (options.unlabelled && (options.label || options.labels_file)) {
    throw InputError(
        fmt::format("{} excludes {} and {}", flag("no-labels"), option("label"), option("labels")));
  }
  if ((options.successes || options.failures) && (options.label || options.labels_file)) {
    throw InputError(fmt::format("{} and {} are the outcome, so there is no label to name",
                                 option("successes"), option("failures")));
  }
  const Request request{options, dimensions};
  Records records = read_fitting_records(file, request);
  if (!options.categorical.empty() && binary_array(file))
    file.fail(option("categorical") + " applies to tables and ARFF only");
  for (const std::size_t column : records.columns.with(Role::label)) {
    if (!options.labels_file) records.heading.label = records.columns.describe(column);
  }
  if (options.labels_file) {
    records.labels = labels_from(*options.labels_file, file, records);
    records.declared_classes.clear();
  }
  require_text_labels(file, records);
  const bool is_declared = !records.declared_classes.empty();
  if (is_declared && options.on_declared_classes)
    options.on_declared_classes(records.declared_classes);
  const bool by_value = options.words_are_categorical && !is_declared;
  by_value ? records.labels.merge_values() : records.labels.merge(composed);
  review(file, records, request);
  note_changes(file, records, request);
  Labels& labels = records.labels;
  const bool labelled = !labels.indices.empty();
  if (!labelled) {
    labels.names = {""};
    labels.indices.resize(records.lines.size());
  }
  Points points(divided(std::move(records.coordinates), options), std::move(labels.indices),
                labels.names, std::move(records.lines));
  points.set_heading(std::move(records.heading));
  if (options.has_counts()) points = observed_in(file, points, records.columns, request);
  return {std::move(points), labelled || options.successes};
}

Inputs read_inputs(const std::string& path, std::size_t dimensions, const ReadOptions& options) {
  InputFile file(path);
  return read_inputs(file, dimensions, options);
}

Points read_points(const std::string& path, const ReadOptions& options) {
  InputFile file(path);
  return read_inputs(file, std::nullopt, options).points;
}

}  // namespace hullproof
