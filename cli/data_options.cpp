#include "data_options.hpp"

#include <fmt/format.h>

#include "hullproof/formats/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "run_options.hpp"

namespace hullproof::cli {

void DataOptions::declare(Command& command) {
  command.argument("DATA", path, "Points: a table, LIBSVM, ARFF, .npy or IDX; - is standard input");
  declare_options(command);
}

void DataOptions::declare_options(Command& command) {
  command.option("--label COLUMN", options_.label,
                 "The column of labels: a name, or a number from 1 (default: the last)");
  command.option("--labels FILE", options_.labels_file,
                 "Take the labels from a file: IDX, .npy or one a line");
  command.exclusive("--label", "--labels");
  command.option("--ignore COLUMNS", options_.ignore, "Leave these columns out");
  command.flag("--drop-incomplete", options_.drop_incomplete,
               "Leave out rows with a missing value");
  command.choice("--as", as_, {"float32", "float64"},
                 "Round every number as a float program would");
  command.choice("--header", header_, {"yes", "no"},
                 "Whether the first row names the columns (default: decided from the cells)");
  command.choice("--decimal", options_.decimal, {".", ","},
                 "The decimal mark (default: decided from the cells)");
}

ReadOptions DataOptions::read_options() const {
  ReadOptions options = options_;
  if (as_) options.as = precision_named(*as_);
  if (header_) options.header = *header_ == "yes";
  options.warn = warn;
  return options;
}

Points DataOptions::read() const {
  Points points = read_points(path, read_options());
  if (points.classes() < 2) {
    throw InputError(
        fmt::format("{}: every point has the label {}, and two classes are needed; --label COLUMN "
                    "chooses another column",
                    path, shown(points.class_names()[0])));
  }
  return points;
}

Points of_classes(Points points, const std::vector<std::string>& names) {
  if (names.empty()) return points;
  Points kept = points.only(names);
  if (kept.classes() < 2)
    throw InputError("name two different classes or more, as in --classes A,B");
  return kept;
}

}  // namespace hullproof::cli
