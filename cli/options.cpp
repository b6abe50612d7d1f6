#include "options.hpp"

#include "hullproof/io/networks/tolerance.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::cli {
namespace {

void declare_reading(Command& command, ReadOptions& reading) {
  command.option("--label COLUMN", reading.label,
                 "The column of labels: a name, or a number from 1 (default: the last)");
  command
      .option("--labels FILE", reading.labels_file,
              "Take the labels from a file: IDX, .npy or one a line")
      .excludes("--label")
      .reads();
  command.option("--ignore COLUMNS", reading.ignore, "Leave these columns out");
  command.option("--categorical COLUMNS", reading.categorical,
                 "Read these columns as categories: a coordinate of 0 or 1 for each value");
  command.flag("--drop-incomplete", reading.drop_incomplete, "Leave out rows with a missing value");
  const auto divide = [&reading](const std::string& text) {
    if (reading.divide.emplace(require_number(text, "--divide")) <= 0)
      throw InputError("--divide: the divisor must be positive");
  };
  command.on_option("--divide N", divide, "Divide every coordinate by N, exactly: 255 for pixels");
  declare_precision(command, "--as", reading.as, "Round every number as a float program would");
  command.choice("--header", reading.header, {{"yes", true}, {"no", false}},
                 "Whether the first row names the columns (default: decided from the cells)");
  command.choice("--comments", reading.comments, {{"yes", true}, {"no", false}},
                 "Whether rows that start with # are comments (default: decided from the cells)");
  command.choice("--decimal", reading.decimal, {{".", "."}, {",", ","}},
                 "The decimal mark (default: decided from the cells)");
  command.count("--first-index 0|1", reading.first_index, 0, 1,
                "Where LIBSVM's indices start (default: decided from the file)");
}

}  // namespace

void declare_data(Command& command, DataSource& data) {
  const char* help = "Points: a table, LIBSVM, ARFF, .npy or IDX; - is standard input";
  command.argument("DATA", data.origin, help).reads();
  declare_reading(command, data.reading);
}

void OptionalData::declare(Command& command, const std::string& usage, const std::string& help) {
  command.option(usage, path, help).reads();
  declare_reading(command, reading);
}

std::optional<DataSource> OptionalData::source() const {
  return path ? std::optional(DataSource{*path, reading}) : std::nullopt;
}

void declare_counts(Command& command, ReadOptions& reading) {
  command.option("--weights COLUMN", reading.weights,
                 "The column that says how often each row occurs");
  command.option("--successes COLUMN", reading.successes,
                 "The column that counts each row's successes, in place of a label");
  command.option("--failures COLUMN", reading.failures, "The column that counts its failures");
}

void declare_network(Command& command, NetworkSource& network) {
  command.argument("NET", network, "A network: ONNX, .nnet, JSON or a certificate").reads();
}

void declare_scores(Command& command, bool& scores) {
  command.flag("--scores", scores, "Ask about the scores before a last Softmax, Sigmoid or label");
}

void declare_output_classes(Command& command, std::vector<std::string>& classes) {
  command.option("--output-classes A,B", classes,
                 "The label that each output stands for, in order");
}

void declare_classes(Command& command, std::vector<std::string>& classes) {
  command.option("--classes A,B", classes, "Keep these classes only");
}

void declare_effort(Command& command, double& effort) {
  command.count("--effort N", effort, 0, 1000,
                "Look N times as long for fewer parts, or a wider margin (default: 1; 0 takes the "
                "first DCHD)");
}

void declare_measures(Command& command, bool& margin, bool& errors) {
  command.flag("--margin", margin, "Find the squared distance between separable hulls");
  command.flag("--errors", errors, "Bound the fewest points that any hyperplane gets wrong");
}

void declare_range(Command& command, std::optional<ValueRange>& range, const std::string& help) {
  const auto store = [&range](const std::string& text) {
    const std::size_t comma = text.find(',');
    if (comma == std::string::npos) throw InputError("--range: give LOW,HIGH, such as 0,1");
    range = {require_number(text.substr(0, comma), "--range"),
             require_number(text.substr(comma + 1), "--range")};
  };
  command.on_option("--range LOW,HIGH", store, help);
}

void declare_precision(Command& command, const std::string& name,
                       std::optional<Precision>& precision, const std::string& help) {
  command.choice(name, precision,
                 {{"float32", Precision::float32}, {"float64", Precision::float64}}, help);
}

void declare_runs(Command& command, std::optional<Precision>& precision, bool& is_real) {
  const auto store = [&](const std::string& name) {
    is_real = name == "real";
    if (!is_real) precision = precision_named(name);
  };
  const char* help =
      "Also cover every run in this precision (default: real, or a property's own type)";
  command.on_option("--precision ", store, help).one_of({"real", "float32", "float64"});
}

void declare_expected_verdict(Command& command, std::optional<bool>& holds) {
  command.choice("--expect", holds, {{"holds", true}, {"violated", false}},
                 "Exit with 1 if the verdict is the other one");
}

void declare_ulps(Command& command, std::optional<std::size_t>& ulps) {
  command.count("--ulps N", ulps, 0, max_ulps,
                "A float run's Tanh, Softmax and the like err by at most N roundings");
}

void declare_network_reading(Command& command, CheckJob& job) {
  declare_scores(command, job.scores);
  command.choice("--precision", job.real, {{"real", true}},
                 "The property is about real arithmetic, whatever its type");
  declare_ulps(command, job.ulps);
  declare_output_classes(command, job.output_classes);
}

void declare_other_networks(Command& command, std::vector<NetworkSource>& networks,
                            const std::string& help) {
  const auto store = [&networks](const std::vector<std::string>& paths) {
    networks.assign(paths.begin(), paths.end());
  };
  command.on_items("--other FILES", store, help).reads();
}

void declare_resume(Command& command, std::optional<std::string>& path) {
  command.option("--resume CERT", path, "Go on from what an undecided run has left in CERT");
}

}  // namespace hullproof::cli
