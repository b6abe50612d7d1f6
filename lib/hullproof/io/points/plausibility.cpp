#include "hullproof/io/points/plausibility.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

std::optional<ShortNumber> label_number(const std::string& name) {
  ShortNumber number;
  if (parse_short_decimal(name, '.', number) || parse_short_decimal(name, ',', number))
    return number;
  return std::nullopt;
}

void review_label_column(const InputFile& file, const Records& records, const Request& request) {
  const std::vector<std::size_t> column = records.columns.with(Role::label);
  const std::vector<std::string>& names = records.labels.names;
  if (column.empty() || request.options.label) return;
  bool whole = true;
  for (const std::string& name : names) {
    const std::optional<ShortNumber> number = label_number(name);
    if (!number && !is_numeral(name)) return;
    whole = whole && number && number->exponent >= 0;
  }
  const bool many =
      whole ? names.size() >= 20 && 2 * names.size() > records.lines.size() : names.size() > 10;
  if (whole && !many) return;
  const std::string message = fmt::format(
      "{} is taken as the label, but looks like a measurement: {} different numbers, such as {} "
      "on line {}. Name the label with {} or {}; {} keeps this one",
      records.columns.describe(column[0]), names.size(), shown(names[0]), records.lines[0],
      option("label", "COLUMN"), option("labels", "FILE"), option("label", column[0] + 1));
  if (many) file.fail(message);
  request.warn(file, message);
}

/// Two names that differ only in spelling, joined by "and".
std::optional<std::string> confusable_pair(const std::vector<std::string>& names) {
  const std::vector<std::size_t> alike = look_alikes(names);
  std::map<std::string, std::size_t> spellings;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const std::string& name = names[k];
    std::string key = case_folded(name);
    if (const std::optional<ShortNumber> number = label_number(name)) {
      key = fmt::format("{} {} {}", number->negative, number->magnitude, number->exponent);
    }
    const std::size_t other = std::min(spellings.emplace(key, k).first->second, alike[k]);
    if (other == k) continue;
    std::vector<std::string> pair = printable(std::vector{names[other], name});
    for (std::string& text : pair) text = text.starts_with('"') ? text : in_quotes(text);
    return pair[0] + " and " + pair[1];
  }
  return std::nullopt;
}

/// The column's first values, as long as they are whole numbers, and nothing if one is not.
IntegerVector leading_integers(const Coordinates& coordinates, std::size_t column) {
  IntegerVector values;
  for (std::size_t row = 0; row < std::min<std::size_t>(coordinates.size(), 100); ++row) {
    const Integer numerator = coordinates.numerator(row, column);
    if (numerator % coordinates.denominator() != 0) return {};
    values.emplace_back(numerator / coordinates.denominator());
  }
  return values;
}

bool is_row_counter(const IntegerVector& values) {
  std::size_t steps = 0;
  for (std::size_t k = 1; k < values.size(); ++k) steps += values[k] == values[k - 1] + 1 ? 1 : 0;
  return values.size() >= 10 && 10 * (steps + 1) > 9 * values.size();
}

bool is_serial_number(const IntegerVector& values) {
  const std::set<Integer> distinct(values.begin(), values.end());
  return values.size() >= 20 && 10 * distinct.size() >= 9 * values.size() &&
         *distinct.begin() >= 1000;
}

bool is_id_name(const std::string& name) {
  const std::string lower = lower_case(name);
  return lower == "id" || lower == "index" || lower == "row" || lower == "#" ||
         lower.ends_with("_id") || lower.ends_with(" id");
}

void review_ids(const InputFile& file, const Records& records, const Request& request) {
  std::vector<std::size_t> columns;
  for (const Feature& variable : records.heading.variables) columns.push_back(variable.column);
  if (columns.empty()) columns = records.columns.with(Role::coordinate);
  if (columns.size() < 2 || request.inputs) return;
  for (std::size_t k = 0; k < std::min<std::size_t>(columns.size(), 1000); ++k) {
    if (records.columns.is_categorical(columns[k]) || records.columns.holds_counts(columns[k]) ||
        records.columns.dates.contains(columns[k]))
      continue;
    const IntegerVector values = leading_integers(records.coordinates, k);
    const bool counter = is_row_counter(values);
    const bool named =
        !records.columns.names.empty() && is_id_name(records.columns.names[columns[k]]);
    const bool serial = k == 0 && is_serial_number(values) &&
                        !is_serial_number(leading_integers(records.coordinates, 1));
    if (!counter && !named && !serial) continue;
    request.warn(file, fmt::format("{} looks like {}, which can separate the classes by itself; {}",
                                   records.columns.describe(columns[k]),
                                   counter ? "a row counter" : "an id", how_to_ignore(columns[k])));
  }
}

void review_factors(const InputFile& file, const Records& records, const Request& request) {
  std::map<std::size_t, Labels> factors;
  for (const Feature& variable : records.heading.variables) {
    if (variable.level) factors[variable.column].push(*variable.level);
  }
  for (const auto& [column, levels] : factors) {
    const std::string place = records.columns.describe(column);
    const std::size_t count = levels.names.size();
    if (count >= 10 && 2 * count > records.lines.size()) {
      request.warn(file,
                   fmt::format("{} has {} different values, such as {}, so as categories it can "
                               "separate the classes by itself; {}",
                               place, count, shown(levels.names[0]), how_to_ignore(column)));
    } else if (const auto pair = confusable_pair(levels.names)) {
      request.warn(file, fmt::format("{} are two categories in {}", *pair, place));
    }
  }
}

void review_coordinates(const InputFile& file, const Records& records, const Request& request) {
  const std::size_t last = records.columns.with(Role::coordinate).back();
  const std::vector<std::string>& names = records.columns.names;
  if (!records.labels.indices.empty() || names.empty() || !is_label_name(names[last])) return;
  const std::string notice =
      records.columns.describe(last) + " is read as a coordinate, not as the label";
  request.warn(file, notice);
  request.note(notice);
}

/// Codes of classes come in a run, such as 1, 2, 3, and counts have gaps.
bool look_like_counts(const std::vector<std::string>& labels) {
  std::set<Rational> values;
  for (const std::string& label : labels) {
    const std::optional<Rational> value = parse_number(label);
    if (!value || *value < 0 || value->get_den() != 1) return false;
    values.insert(*value);
  }
  return values.size() > 2 && *values.rbegin() - *values.begin() >= values.size();
}

void review_counts(const InputFile& file, const Records& records, const Request& request) {
  if (!request.options.words_are_categorical || request.options.has_counts()) return;
  constexpr std::array names = {"freq", "frequency", "count", "counts", "weights"};
  const Columns& columns = records.columns;
  for (std::size_t column = 0; column < columns.roles.size(); ++column) {
    const bool is_label = columns.roles[column] == Role::label;
    const bool is_number =
        columns.roles[column] == Role::coordinate && !columns.is_categorical(column);
    const bool named = column < columns.names.size() &&
                       std::ranges::count(names, lower_case(columns.names[column])) > 0;
    if (is_label ? !look_like_counts(records.labels.names) : !(is_number && named)) continue;
    request.warn(file,
                 fmt::format("{} is taken as {}, but looks like counts; {} says how often each "
                             "row occurs, and {} with {} how often each outcome does",
                             columns.describe(column), is_label ? "the outcome" : "a predictor",
                             option("weights", "COLUMN"), option("successes", "COLUMN"),
                             option("failures", "COLUMN")));
  }
}

}  // namespace

void review(const InputFile& file, const Records& records, const Request& request) {
  review_counts(file, records, request);
  review_label_column(file, records, request);
  if (const auto pair = confusable_pair(records.labels.names))
    request.warn(file, fmt::format("labels are text, so {} are two classes", *pair));
  review_factors(file, records, request);
  review_ids(file, records, request);
  review_coordinates(file, records, request);
}

}  // namespace hullproof
