#include <filesystem>

#include "files.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/run/input_error.hpp"
#include "options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct SuiteCommand {
  std::string folder;
  bool is_for_verifier = false;
  std::optional<Precision> precision;
  std::size_t count = 3;
  Run run;

  void declare(Command& command) {
    command.argument("FOLDER", folder, "A new or empty folder").writes_into();
    command.choice("--for", is_for_verifier, {{"solver", false}, {"verifier", true}},
                   "Points to separate (default), or networks with properties in VNN-LIB");
    declare_precision(command, "--precision", precision,
                      "Of the points (default: float64), or of the weights (default: float32)");
    command.count("--count N", count, 1, 1000, "Instances of each family (default: 3)");
    run.declare_seed(command, "Seed of the instances (default: 0)");
    run.declare_json(command);
    run.declare_checker(command);
  }

  /// Each instance has one of the two verdicts, and `key` is the file that lists them.
  template <class Job>
  Exit write(Job job, const char* first, const char* second, const char* key) {
    job.precision = precision.value_or(job.precision);
    job.count = count;
    const auto result = run(job);
    run.start_writing();
    write_folder("FOLDER", folder, result.files);
    run.print(answer_of(job, result), [&](const Document& answer, Text& text) {
      std::map<std::string, std::size_t> counts;
      for (const Document instance : answer["instances"]) ++counts[instance["verdict"].text()];
      text.line("{} {} instances in {}: {} {}, {} {}", answer["instances"].size(),
                precision_name(job.precision), printable(folder), counts[first], first,
                counts[second], second);
      text.line("{}; each has its certificate beside it, and {} lists the answers",
                verified_words(answer), key);
    });
    return Exit::answered;
  }

  Exit operator()() {
    // The judge takes every instance that it finds, so two suites must not mix.
    if (std::filesystem::exists(folder) && !std::filesystem::is_empty(folder))
      throw InputError(folder + " is not empty; name a new folder");
    return is_for_verifier ? write(VerifierSuiteJob(), "sat", "unsat", "expected.csv")
                           : write(SuiteJob(), "separable", "overlapping", "answers.txt");
  }
};

const Registration suite_command(
    "suite", "Write hard instances, with certified answers, for a solver or a verifier",
    declare<SuiteCommand>);

}  // namespace
}  // namespace hullproof::cli
