#include "hullproof/io/points/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/points/table_scanner.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// A number counts columns. A name is matched as typed, and failing that without regard to case
/// or to the marks between its words.
std::size_t find_column(const InputFile& file, const Columns& columns, std::string_view wanted,
                        const std::string& by) {
  const std::size_t number = whole_number(wanted).value_or(0);
  if (1 <= number && number <= columns.roles.size()) return number - 1;
  const std::vector<std::string>& names = columns.names;
  for (const bool exactly : {true, false}) {
    const auto matches = [&](const std::string& name) {
      return exactly ? name == wanted : loosely_spelled(name) == loosely_spelled(wanted);
    };
    const auto count = std::ranges::count_if(names, matches);
    if (count == 1) return std::ranges::find_if(names, matches) - names.begin();
    if (count > 1) {
      file.fail(fmt::format("{}: several columns are named {}; give a number", by, shown(wanted)));
    }
  }
  std::string known = names.empty() ? ", as there is no header" : ", or one of";
  for (std::size_t k = 0; k < std::min<std::size_t>(names.size(), 20); ++k) {
    known += ' ' + shown(names[k]);
  }
  file.fail(fmt::format("{}: there is no column {}; give a number from 1 to {}{}", by,
                        shown(wanted), columns.roles.size(), known));
}

void assign_counts(const InputFile& file, const ReadOptions& options,
                   std::optional<std::size_t> label, Columns& columns) {
  const auto find = [&](const std::optional<std::string>& wanted,
                        const char* name) -> std::optional<std::size_t> {
    if (!wanted) return std::nullopt;
    const std::size_t column = find_column(file, columns, *wanted, option(name));
    if (column == label || columns.roles[column] != Role::coordinate ||
        columns.holds_counts(column)) {
      file.fail(fmt::format("{} is left out or has another use, so {} cannot have it",
                            columns.describe(column), option(name)));
    }
    columns.categorical.erase(column);
    columns.dates.erase(column);
    return column;
  };
  columns.weights = find(options.weights, "weights");
  columns.successes = find(options.successes, "successes");
  columns.failures = find(options.failures, "failures");
}

}  // namespace

std::vector<std::size_t> Columns::counts() const {
  std::vector<std::size_t> found;
  for (const std::optional<std::size_t>& column : {weights, successes, failures}) {
    if (column) found.push_back(*column);
  }
  return found;
}

std::string Columns::describe(std::size_t column) const {
  if (column >= names.size() || names[column].empty()) return fmt::format("column {}", column + 1);
  return fmt::format("column {} ({})", column + 1, shown(names[column]));
}

std::vector<std::size_t> Columns::with(Role role) const {
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < roles.size(); ++column) {
    if (roles[column] == role) found.push_back(column);
  }
  return found;
}

void Columns::assign(const InputFile& file, const Request& request) {
  const ReadOptions& options = request.options;
  std::optional<std::size_t> label;
  if (options.label) label = find_column(file, *this, *options.label, option("label"));
  for (const std::string& name : options.ignore) {
    const std::size_t column = find_column(file, *this, name, option("ignore"));
    if (column == label)
      file.fail(fmt::format("{} is given to both {} and {}", describe(column), option("label"),
                            option("ignore")));
    roles[column] = Role::ignored;
  }
  for (const std::string& name : options.categorical) {
    const std::size_t column = find_column(file, *this, name, option("categorical"));
    if (roles[column] == Role::ignored)
      file.fail(fmt::format("{} is left out, so {} does not apply to it", describe(column),
                            option("categorical")));
    categorical.try_emplace(column);
  }
  assign_counts(file, options, label, *this);
  std::vector<std::size_t> left = with(Role::coordinate);
  std::erase_if(left, [&](std::size_t column) { return holds_counts(column); });
  // With a categorical column, the number of coordinates is known only when all rows are read.
  const bool coded = std::ranges::any_of(left, [&](std::size_t column) {
    return is_categorical(column) && column != label.value_or(left.back());
  });
  if (!label && !options.labels_file && !options.unlabelled && !successes && !failures &&
      !left.empty() && (coded || left.size() != request.inputs)) {
    label = left.back();
  }
  if (label) roles[*label] = Role::label;
  std::erase_if(categorical, [&](const auto& own) { return roles[own.first] != Role::coordinate; });
  std::erase_if(dates, [&](std::size_t column) {
    return roles[column] != Role::coordinate || is_categorical(column);
  });
  const std::size_t dimensions = with(Role::coordinate).size() - counts().size();
  const bool width_is_known = categorical.empty() && options.categorical.empty();
  if (request.inputs && width_is_known && dimensions != request.inputs) {
    file.fail(fmt::format("has {} columns to read, where {} are needed, or one more with a label",
                          dimensions + (label ? 1 : 0), *request.inputs));
  }
  if (dimensions == 0) {
    file.fail(
        "no column is left for coordinates; a row needs numbers and a label, separated by "
        "commas, semicolons, tabs or blanks");
  }
}

void read_in_parallel(std::size_t count, const std::function<void(std::size_t)>& read) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::size_t> failed = count;
  parallel_for(count, [&](std::size_t k) {
    try {
      if (k < failed) read(k);
    } catch (const InputError&) {
      errors[k] = std::current_exception();
      failed = k;
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

bool is_label_name(std::string_view name) {
  constexpr std::array words = {"class", "label", "labels", "target", "category", "species"};
  return std::ranges::count(words, lower_case(name)) > 0;
}

std::uint32_t Labels::index_of(std::string_view name) {
  if (const auto found = known_.find(name); found != known_.end()) return found->second;
  std::string plain(name);
  for (std::size_t at = 0; (at = plain.find("\u00A0", at)) != std::string::npos;) {
    plain.erase(at, 1)[at] = ' ';
  }
  const auto [entry, is_new] = known_.emplace(plain, names.size());
  if (is_new) names.push_back(plain);
  return known_[std::string(name)] = entry->second;
}

void Labels::push(std::string_view name) { indices.push_back(index_of(name)); }

void Labels::append(const Labels& other) {
  std::vector<std::uint32_t> renamed;
  renamed.reserve(other.names.size());
  for (const std::string& name : other.names) renamed.push_back(index_of(name));
  for (const std::uint32_t index : other.indices) indices.push_back(renamed[index]);
}

void Labels::merge(const std::function<std::string(const std::string&)>& key) {
  std::map<std::string, std::uint32_t> classes;
  std::vector<std::string> kept;
  std::vector<std::uint32_t> renamed;
  for (const std::string& name : names) {
    const auto [entry, is_new] = classes.emplace(key(name), kept.size());
    std::string& best = is_new ? kept.emplace_back(name) : kept[entry->second];
    if (name.size() != best.size() ? name.size() < best.size() : name < best) best = name;
    renamed.push_back(entry->second);
  }
  for (std::uint32_t& index : indices) index = renamed[index];
  for (auto& [name, index] : known_) index = renamed[index];
  names = std::move(kept);
}

void Labels::merge_numbers() {
  merge([](const std::string& name) {
    const std::optional<Rational> number = parse_number(name);
    return number ? to_string(*number) : name;
  });
}

void Labels::merge_values() {
  const auto is_truth = [](const std::string& name) { return truth_value(name).has_value(); };
  if (std::ranges::all_of(names, is_numeral)) return merge_numbers();
  merge(std::ranges::all_of(names, is_truth) ? lower_case : composed);
}

}  // namespace hullproof
