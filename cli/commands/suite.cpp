#include "hullproof/solvers/suite.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <limits>
#include <memory>

#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/formats/output_file.hpp"
#include "hullproof/formats/table_writer.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/solvers/answer_text.hpp"
#include "run_options.hpp"

namespace hullproof::cli {
namespace {

struct SuiteCommand {
  std::string folder;
  std::optional<std::string> precision;
  std::optional<std::uint64_t> count;
  RunOptions run;

  void prepare_folder() const {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw InputError(fmt::format("cannot create {}: {}", folder, error.message()));
    // The judge takes every instance that it finds, so two suites must not mix.
    if (!std::filesystem::is_empty(folder))
      throw InputError(folder + " is not empty; name a new folder");
  }

  Exit operator()() const {
    const Budget budget = run.start();
    prepare_folder();
    const std::string format = precision.value_or("float64");
    const std::vector<Instance> suite =
        solver_suite(precision_named(format), count.value_or(3), budget.seed);
    Answer answer;
    std::string answers;
    std::size_t separable = 0;
    for (const auto& [name, points] : suite) {
      const Finding finding = true_finding(points, budget);
      const Certificate certificate = certify(points, {finding});
      certificate.check();
      certificate.save(fmt::format("{}/{}.json", folder, name));
      write_file(fmt::format("{}/{}.csv", folder, name), csv_text(points));
      answers += fmt::format("{} {}\n", name, answer_text(finding));
      answer.fields["instances"].push_back({{"name", name}, {"verdict", finding.verdict()}});
      separable += finding.separable() ? 1 : 0;
    }
    write_file(folder + "/answers.txt", answers);
    answer.line(fmt::format("{} {} instances in {}: {} separable, {} overlapping", suite.size(),
                            format, folder, separable, suite.size() - separable));
    answer.line("VERIFIED; each has its certificate beside it, and answers.txt lists the answers");
    run.print(answer);
    return Exit::answered;
  }
};

void declare_suite(Command& command) {
  const auto self = std::make_shared<SuiteCommand>();
  command.argument("FOLDER", self->folder, "A new or empty folder");
  command.choice("--precision", self->precision, {"float32", "float64"},
                 "Every number is a float of this precision (default: float64)");
  command.option("--count N", self->count, 1, 1000, "Instances of each family (default: 3)");
  command.option("--seed N", self->run.seed, 0, std::numeric_limits<std::uint64_t>::max(),
                 "Seed of the instances (default: 0)");
  command.flag("--json", self->run.json, "Print the answer as JSON");
  command.action([self] { return (*self)(); });
}

const Registration suite_command("suite",
                                 "Write hard instances, with certified answers, for a solver",
                                 declare_suite);

}  // namespace
}  // namespace hullproof::cli
