#include "evidence_text.hpp"
#include "files.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/run/input_error.hpp"
#include "options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

void describe_shrunk(const Document& small, Text& text) {
  const Document points = small["coordinates"];
  text.line("{} fails in the same way on these {} points, which are {}:",
            printable(small["name"].text()), points.size(), small["verdict"]);
  const Text own(small);
  for (std::size_t row = 0; row < points.size(); ++row)
    text.line("{},{}", list_text(points[row], ","), own.name(small["labels"][row]));
}

void describe_trials(const Document& answer, Text& text) {
  for (const Document trial : answer["instances"]) {
    if (trial["result"] != "right") text.line("{}: {}", trial["title"], trial["reason"]);
  }
  const std::size_t size = answer["instances"].size();
  text.line("{} instances: {} right, {} wrong, {} unanswered", size, answer["right"],
            answer["wrong"], answer["unanswered"]);
  if (answer["wrong"].count() > 0) {
    text.verdict(Outcome::failed, fmt::format("{} of {} wrong", answer["wrong"], size));
  } else if (const Document open = answer["unanswered"]; open.count() > 0) {
    text.verdict(Outcome::undecided, fmt::format("{} of {} unanswered", open, size));
  }
  for (const Document small : answer["shrunk"]) describe_shrunk(small, text);
}

struct JudgeCommand {
  JudgeJob job;
  std::optional<Precision> precision;
  std::optional<double> solver_time;
  std::optional<std::size_t> shrink;
  std::optional<std::string> failures;
  Run run;

  void declare(Command& command) {
    command
        .argument("FOLDER", job.folder,
                  "Instances: .csv files of two classes, or an instances.csv of properties")
        .reads();
    command
        .option("ANSWERS,--answers FILE", job.answers,
                "A line an instance, or a folder of a verifier's results")
        .reads();
    command.option(
        "--solver COMMAND", job.solver,
        "A shell command that gets an instance's path, last or at {}, and prints its answer. "
        "A verifier gets {network} {property} {result} {seconds}");
    command.excludes("--answers");
    declare_precision(
        command, "--precision", precision,
        "The floats that decimals stand for (default: float64; for a verifier float32)");
    command.seconds("--solver-time-limit", solver_time,
                    "For one call (default: 60, or as instances.csv says)");
    command.count("--shrink N", shrink, 0, 1'000'000, "Shrink the first N failures (default: 1)");
    command
        .option("--failures FOLDER", failures, "Keep the shrunk instances and their certificates")
        .writes_into();
    run.declare_time_limit(command, "Stop then, and report what was judged");
    run.declare_json(command);
    run.declare_junit(command);
    run.declare_checker(command);
  }

  Exit of_a_verifier() {
    if (shrink || failures)
      throw InputError("--shrink and --failures are for points, and the folder holds properties");
    const VerifierJudgeJob own{job.folder, job.answers, job.solver,
                               precision.value_or(Precision::float32), solver_time};
    for (const std::string& path : files_read_by(own)) add_input(path);
    return run.conclude(own, describe_trials);
  }

  Exit operator()() {
    if (holds_properties(job.folder)) return of_a_verifier();
    job.precision = precision.value_or(job.precision);
    job.solver_seconds = solver_time.value_or(job.solver_seconds);
    job.shrink = shrink.value_or(job.shrink);
    if (job.answers || job.solver) {
      for (const std::string& path : instance_paths(job.folder)) add_input(path);
    }
    const JudgeResult result = run(job);
    const Exit status = run.finish(result, answer_of(job, result), describe_trials);
    if (failures) write_folder("--failures", *failures, files_of(result.shrunk));
    return status;
  }
};

const Registration judge_command("judge",
                                 "Test a solver's or a verifier's answers against the exact ones",
                                 declare<JudgeCommand>);

}  // namespace
}  // namespace hullproof::cli
