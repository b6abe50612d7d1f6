#include "data_options.hpp"

#include "hullproof/exact/numeral.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::cli {

void DataOptions::declare(Command& command) {
  command.argument("DATA", path_,
                   "Points: a table, LIBSVM, ARFF, .npy or IDX; - is standard input");
  command.reads("DATA");
  declare_reading(command);
}

void DataOptions::declare_optional(Command& command, const std::string& usage,
                                   const std::string& help) {
  command.option(usage, optional_path_, help);
  command.reads("--data");
  declare_reading(command);
}

void DataOptions::declare_reading(Command& command) {
  command.option("--label COLUMN", options_.label,
                 "The column of labels: a name, or a number from 1 (default: the last)");
  command.option("--labels FILE", options_.labels_file,
                 "Take the labels from a file: IDX, .npy or one a line");
  command.reads("--labels");
  command.exclusive("--label", "--labels");
  command.option("--ignore COLUMNS", options_.ignore, "Leave these columns out");
  command.option("--categorical COLUMNS", options_.categorical,
                 "Read these columns as categories: a coordinate of 0 or 1 for each value");
  command.flag("--drop-incomplete", options_.drop_incomplete,
               "Leave out rows with a missing value");
  command.option("--divide N", divide_, "Divide every coordinate by N, exactly: 255 for pixels");
  command.choice("--as", as_, {"float32", "float64"},
                 "Round every number as a float program would");
  command.choice("--header", header_, {"yes", "no"},
                 "Whether the first row names the columns (default: decided from the cells)");
  command.choice("--comments", comments_, {"yes", "no"},
                 "Whether rows that start with # are comments (default: decided from the cells)");
  command.choice("--decimal", options_.decimal, {".", ","},
                 "The decimal mark (default: decided from the cells)");
  command.option("--first-index 0|1", options_.first_index, 0, 1,
                 "Where LIBSVM's indices start (default: decided from the file)");
}

DataSource DataOptions::source() const {
  ReadOptions options = options_;
  if (as_) options.as = precision_named(*as_);
  if (header_) options.header = *header_ == "yes";
  if (comments_) options.comments = *comments_ == "yes";
  if (divide_ && options.divide.emplace(require_number(*divide_, "--divide")) <= 0) {
    throw InputError("--divide: the divisor must be positive");
  }
  return {optional_path_.value_or(path_), options};
}

std::optional<DataSource> DataOptions::optional_source() const {
  return optional_path_ ? std::optional(source()) : std::nullopt;
}

void declare_network(Command& command, std::string& path) {
  command.argument("NET", path, "A network: ONNX, .nnet, JSON or a certificate");
  command.reads("NET");
}

void PartOptions::declare(Command& command) {
  command.option("--classes A,B", classes, "Keep these classes only");
  command.option("--effort N", effort, 0, 1000,
                 "Look N times as long for fewer parts, or a wider margin (default: 1; 0 takes the "
                 "first DCHD)");
}

}  // namespace hullproof::cli
