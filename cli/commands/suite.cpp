#include "hullproof/jobs/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "files.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/jobs/verifier_suite.hpp"
#include "hullproof/run/input_error.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct SuiteCommand {
  std::string folder;
  std::optional<std::string> tool;
  std::optional<std::string> precision;
  std::optional<std::uint64_t> count;
  Run run;

  void declare(Command& command) {
    command.argument("FOLDER", folder, "A new or empty folder");
    command.writes_into("FOLDER");
    command.choice("--for", tool, {"solver", "verifier"},
                   "Points to separate (default), or networks with properties in VNN-LIB");
    command.choice("--precision", precision, {"float32", "float64"},
                   "Of the points (default: float64), or of the weights (default: float32)");
    command.option("--count N", count, 1, 1000, "Instances of each family (default: 3)");
    run.declare_seed(command, "Seed of the instances (default: 0)");
    run.declare_json(command);
  }

  Exit for_a_verifier() {
    const std::string format = precision.value_or("float32");
    const auto [instances, files] =
        run(VerifierSuiteJob{precision_named(format), count.value_or(3)});
    run.start_writing();
    write_folder("FOLDER", folder, files);
    Answer answer;
    for (const auto& [name, holds] : instances)
      answer.fields["instances"].push_back({{"name", name}, {"verdict", holds ? "unsat" : "sat"}});
    const std::size_t unsat =
        std::ranges::count(instances, true, &VerifierSuiteResult::Entry::holds);
    answer.line(fmt::format("{} {} instances in {}: {} sat, {} unsat", instances.size(), format,
                            printable(folder), instances.size() - unsat, unsat));
    answer.line("VERIFIED; each has its certificate beside it, and expected.csv lists the answers");
    run.print(answer);
    return Exit::answered;
  }

  Exit operator()() {
    // The judge takes every instance that it finds, so two suites must not mix.
    if (std::filesystem::exists(folder) && !std::filesystem::is_empty(folder))
      throw InputError(folder + " is not empty; name a new folder");
    if (tool == "verifier") return for_a_verifier();
    const std::string format = precision.value_or("float64");
    const SuiteResult result = run(SuiteJob{precision_named(format), count.value_or(3)});
    run.start_writing();
    write_folder("FOLDER", folder, files_of(result.instances));
    write_folder("FOLDER", folder, {{"answers.txt", result.answers}});
    Answer answer;
    std::size_t separable = 0;
    for (const SolvedInstance& instance : result.instances) {
      answer.fields["instances"].push_back(
          {{"name", instance.name}, {"verdict", instance.truth.verdict()}});
      separable += instance.truth.separable() ? 1 : 0;
    }
    const std::size_t size = result.instances.size();
    answer.line(fmt::format("{} {} instances in {}: {} separable, {} overlapping", size, format,
                            printable(folder), separable, size - separable));
    answer.line("VERIFIED; each has its certificate beside it, and answers.txt lists the answers");
    run.print(answer);
    return Exit::answered;
  }
};

const Registration suite_command(
    "suite", "Write hard instances, with certified answers, for a solver or a verifier",
    declare<SuiteCommand>);

}  // namespace
}  // namespace hullproof::cli
