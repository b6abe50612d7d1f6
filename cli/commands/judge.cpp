#include "hullproof/jobs/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "evidence_text.hpp"
#include "files.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/points/table_writer.hpp"
#include "hullproof/jobs/verifier_judge.hpp"
#include "hullproof/run/input_error.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

void describe_trials(const Certified& result, const std::vector<std::string>& names,
                     Answer& answer) {
  std::map<std::string, std::size_t> counts;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const auto& [name, outcome, reason] = result.expectations[k];
    const char* word = trial_word(outcome);
    ++counts[word];
    if (outcome != Outcome::met) answer.line(fmt::format("{}: {}", name, reason));
    answer.fields["instances"].push_back(
        {{"name", names[k]}, {"result", word}, {"reason", reason}});
  }
  for (const char* word : {"right", "wrong", "unanswered"}) answer.fields[word] = counts[word];
  const std::size_t size = names.size();
  answer.line(fmt::format("{} instances: {} right, {} wrong, {} unanswered", size, counts["right"],
                          counts["wrong"], counts["unanswered"]));
  if (result.outcome() == Outcome::met) return;
  const char* worst = trial_word(result.outcome());
  answer.verdict(result.outcome(), fmt::format("{} of {} {}", counts[worst], size, worst));
}

void describe_shrunk(const SolvedInstance& small, Answer& answer) {
  const std::string text = csv_text(small.points);
  answer.fields["shrunk"].push_back(
      {{"name", small.name}, {"verdict", small.truth.verdict()}, {"csv", text}});
  answer.line(fmt::format("{} fails in the same way on these {} points, which are {}:",
                          printable(small.name), small.points.size(), small.truth.verdict()));
  const std::vector<std::string> names = printable(small.points.class_names());
  for (std::size_t row = 0; row < small.points.size(); ++row) {
    answer.line(exact_text(small.points.coordinates().point(row), ",") + ',' +
                names[small.points.labels()[row]]);
  }
}

struct JudgeCommand {
  JudgeJob job;
  std::optional<std::string> precision;
  std::optional<double> solver_time;
  std::optional<std::uint64_t> shrink;
  std::optional<std::string> failures;
  Run run;

  void declare(Command& command) {
    command.argument("FOLDER", job.folder,
                     "Instances: .csv files of two classes, or an instances.csv of properties");
    command.reads("FOLDER");
    command.option("ANSWERS,--answers FILE", job.answers,
                   "A line an instance, or a folder of a verifier's results");
    command.reads("--answers");
    command.option(
        "--solver COMMAND", job.solver,
        "A shell command that gets an instance's path, last or at {}, and prints its answer. "
        "A verifier gets {network} {property} {result} {seconds}");
    command.exclusive("--answers", "--solver");
    command.choice("--precision", precision, {"float32", "float64"},
                   "The floats that decimals stand for (default: float64; for a verifier float32)");
    command.seconds("--solver-time-limit", solver_time,
                    "For one call (default: 60, or as instances.csv says)");
    command.option("--shrink N", shrink, 0, 1'000'000, "Shrink the first N failures (default: 1)");
    command.option("--failures FOLDER", failures,
                   "Keep the shrunk instances and their certificates");
    command.writes_into("--failures");
    run.declare_time_limit(command, "Stop then, and report what was judged");
    run.declare_json(command);
    run.declare_junit(command);
  }

  Exit of_a_verifier() {
    if (shrink || failures)
      throw InputError("--shrink and --failures are for points, and the folder holds properties");
    const VerifierJudgeJob own{job.folder, job.answers, job.solver,
                               precision_named(precision.value_or("float32")), solver_time};
    for (const std::string& path : files_read_by(own)) add_input(path);
    const VerifierJudgeResult result = run(own);
    Answer answer;
    describe_trials(result, result.names, answer);
    return run.finish(result, std::move(answer));
  }

  Exit operator()() {
    if (holds_properties(job.folder)) return of_a_verifier();
    if (precision) job.precision = precision_named(*precision);
    job.solver_seconds = solver_time.value_or(job.solver_seconds);
    job.shrink = shrink.value_or(job.shrink);
    if (job.answers || job.solver) {
      for (const std::string& path : instance_paths(job.folder)) add_input(path);
    }
    const JudgeResult result = run(job);
    Answer answer;
    std::vector<std::string> names;
    std::ranges::transform(result.trials, std::back_inserter(names), &Trial::name);
    describe_trials(result, names, answer);
    for (const SolvedInstance& small : result.shrunk) describe_shrunk(small, answer);
    const Exit status = run.finish(result, std::move(answer));
    if (failures) write_folder("--failures", *failures, files_of(result.shrunk));
    return status;
  }
};

const Registration judge_command("judge",
                                 "Test a solver's or a verifier's answers against the exact ones",
                                 declare<JudgeCommand>);

}  // namespace
}  // namespace hullproof::cli
