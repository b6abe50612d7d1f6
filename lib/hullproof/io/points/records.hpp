// What the reader of each format is asked for, and what it gives.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hullproof/io/input_file.hpp"
#include "hullproof/io/points/points_file.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {

/// What a message offers for a missing value.
inline std::string how_to_drop_rows() { return flag("drop-incomplete") + " leaves such rows out"; }
/// The same for a column that is in the way, counted from 0.
inline std::string how_to_ignore(std::size_t column) {
  return option("ignore", column + 1) + " leaves it out";
}

struct Request {
  ReadOptions options;
  /// The number of inputs of the network that the points are for.
  std::optional<std::size_t> inputs;

  void warn(const InputFile& file, const std::string& message) const {
    if (options.warn) options.warn(file.name() + ": " + message);
  }
  void note(const std::string& message) const {
    if (options.note) options.note(message);
  }
};

/// `empty` is a column without a name that a spreadsheet or a last separator leaves.
enum class Role : char { coordinate, label, ignored, empty };

struct Columns {
  /// Empty without a header.
  std::vector<std::string> names;
  std::vector<Role> roles;
  /// The categorical columns, each with the values that the file declares for it.
  std::map<std::size_t, std::vector<std::string>> categorical = {};
  /// The columns whose cells are dates.
  std::set<std::size_t> dates = {};
  /// The columns of counts. They are read as coordinates, and then taken out by `observed_in`.
  std::optional<std::size_t> weights = {};
  std::optional<std::size_t> successes = {};
  std::optional<std::size_t> failures = {};

  std::vector<std::size_t> counts() const;
  bool holds_counts(std::size_t column) const {
    return column == weights || column == successes || column == failures;
  }
  bool is_categorical(std::size_t column) const { return categorical.contains(column); }
  /// "column 3", with its name if it has one.
  std::string describe(std::size_t column) const;
  std::vector<std::size_t> with(Role role) const;
  /// Applies the options that name columns, and picks the label. Throws InputError.
  void assign(const InputFile& file, const Request& request);
};

/// Whether a column's name is one that tables give to their labels, such as "class".
bool is_label_name(std::string_view name);

class Labels {
 public:
  /// A no-break space counts as a blank.
  void push(std::string_view name);
  void append(const Labels& other);
  /// Makes one class of the names that have one key, under the shortest of them.
  void merge(const std::function<std::string(const std::string&)>& key);
  /// The same for the spellings of one number, such as +1, 1 and 1.0.
  void merge_numbers();
  /// That if all names are numbers, or the same for TRUE and true; else for Unicode's spellings.
  void merge_values();

  std::vector<std::uint32_t> indices;
  std::vector<std::string> names;

 private:
  std::uint32_t index_of(std::string_view name);
  std::map<std::string, std::uint32_t, std::less<>> known_;
};

/// Calls read(0) … read(count − 1) in parallel. It throws the InputError of the first that fails,
/// whichever thread meets one first.
void read_in_parallel(std::size_t count, const std::function<void(std::size_t)>& read);

struct Records {
  Coordinates coordinates;
  Columns columns;
  /// Empty if the file has no label column.
  Labels labels;
  std::vector<std::uint32_t> lines;
  /// The positions, among all the file's records, of those that --drop-incomplete left out.
  Rows dropped;
  /// Without the label.
  Heading heading = {};
  std::vector<std::string> declared_classes = {};
};

}  // namespace hullproof
