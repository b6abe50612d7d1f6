// Reads points from any of the formats in docs/input-formats.md.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hullproof/exact/precision.hpp"
#include "hullproof/io/input_file.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

/// Receives a remark on a file that was read all the same.
using Warn = std::function<void(const std::string&)>;

/// A column is a name from the header, or a number from 1.
struct ReadOptions {
  /// The column of labels; the last by default.
  std::optional<std::string> label;
  /// A file with one label a point, in place of a column.
  std::optional<std::string> labels_file;
  std::vector<std::string> ignore;
  bool drop_incomplete = false;
  /// Rounds every number as a float program would have.
  std::optional<Precision> as;
  /// Whether a table's first row names the columns; decided from its cells by default.
  std::optional<bool> header;
  /// "." or ","; decided from the cells by default.
  std::optional<std::string> decimal;
  Warn warn;
  /// A positive number by which every coordinate is divided, exactly: 255 for pixels.
  std::optional<Rational> divide = {};
  /// LIBSVM's first index, 0 or 1; decided from the file by default.
  std::optional<std::size_t> first_index = {};
  /// Every column is a coordinate.
  bool unlabelled = false;
  /// Receives each way in which the points differ from what the file says, such as rounding.
  Warn note = {};
  /// Infinity and NaN in a table or an array are read as `non_finite_stand_in`, and not refused.
  bool non_finite = false;
  /// Columns of categories. Each gives a coordinate for each of its values, which is 1 or 0.
  std::vector<std::string> categorical = {};
  /// The table is read for a regression, as R would. Every column that holds mostly words, and
  /// every nominal attribute of ARFF, is categorical too. Labels that are all numbers go by value,
  /// and a column of dates gives numbers of days.
  bool words_are_categorical = false;
  /// With that, a column of TRUE and FALSE is categorical as well.
  bool truths_are_categorical = false;
  /// Whether a table's rows that start with # are comments; decided for each row by default.
  std::optional<bool> comments = {};
  /// Receives the classes in the order in which the file declares them, if it does.
  std::function<void(const std::vector<std::string>&)> on_declared_classes = {};
  /// Columns of counts. A row of weight 0 is left out. Successes and failures take the place of the
  /// label: a row gives a point of the class "success", one of the class "failure", both or
  /// neither.
  std::optional<std::string> weights = {};
  std::optional<std::string> successes = {};
  std::optional<std::string> failures = {};
  /// A categorical column with more values is refused before its coordinates take any memory.
  std::optional<std::size_t> most_levels = {};

  bool has_counts() const { return weights || successes || failures; }
};

/// The largest double, which is past every bound on a float run.
constexpr double non_finite_stand_in = 0x1.fffffffffffffp1023;
inline bool stands_for_non_finite(const Rational& value) {
  return abs(value) >= non_finite_stand_in;
}

/// `path` may be "-", for standard input. Throws InputError.
Points read_points(const std::string& path, const ReadOptions& options = {});

/// Inputs for a network, which have labels only if the file has one column more than it takes.
struct Inputs {
  /// Without labels, every point has the same one.
  Points points;
  bool labelled;
};

Inputs read_inputs(const std::string& path, std::size_t dimensions,
                   const ReadOptions& options = {});
/// From a file that is in memory. Without `dimensions` it must have labels, unless it is read as
/// `unlabelled`.
Inputs read_inputs(InputFile& file, std::optional<std::size_t> dimensions,
                   const ReadOptions& options);

/// False if the options or the file say that there are labels, as a header such as "class" does.
bool may_lack_labels(InputFile& file, const ReadOptions& options);

}  // namespace hullproof
