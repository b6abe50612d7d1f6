#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/formats/output_file.hpp"
#include "hullproof/formats/points_file.hpp"
#include "hullproof/formats/table_writer.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/solvers/answer_text.hpp"
#include "hullproof/solvers/shrinking.hpp"
#include "junit_option.hpp"
#include "run_options.hpp"
#include "solver_process.hpp"

namespace hullproof::cli {
namespace {

struct Trial {
  std::string name;
  std::string path;
  Points points;
  Judgement judgement = {Fault::no_answer, "was not reached in time"};
};

/// No verdict is held against a solver unless the checker has accepted its certificate.
Finding checked_finding(const Points& points, const Budget& budget) {
  Finding finding = true_finding(points, budget);
  certify(points, {finding}).check();
  return finding;
}

struct JudgeCommand {
  std::string folder;
  std::optional<std::string> answers_path;
  std::optional<std::string> solver;
  std::optional<std::string> precision;
  std::optional<double> solver_time;
  std::optional<std::uint64_t> shrink;
  std::optional<std::string> failures;
  JunitOption junit;
  RunOptions run;

  std::vector<Trial> read_trials() const {
    std::vector<Trial> trials;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
      const std::filesystem::path& path = entry.path();
      if (path.extension() != ".csv" || path.filename().string().starts_with("answers")) continue;
      if (!is_utf8(path.stem())) throw InputError(shown(path.string()) + ": the name is not UTF-8");
      trials.push_back({path.stem(), path, read_points(path)});
      if (trials.back().points.classes() == 2) continue;
      throw InputError(path.string() + ": an instance needs exactly two classes");
    }
    if (error) throw InputError(fmt::format("{}: {}", folder, error.message()));
    if (trials.empty())
      throw InputError(folder + " holds no .csv file; `hullproof suite` writes some");
    std::ranges::sort(trials, {}, &Trial::name);
    return trials;
  }

  std::map<std::string, SolverAnswer> listed_answers(const std::vector<Trial>& trials,
                                                     Precision format) const {
    if (!answers_path) return {};
    InputFile file(*answers_path);
    std::map<std::string, SolverAnswer> answers = read_answers(file, format);
    for (const auto& entry : answers) {
      if (std::ranges::count(trials, entry.first, &Trial::name) > 0) continue;
      file.fail(fmt::format("{} is no instance in {}", shown(entry.first), folder));
    }
    return answers;
  }

  void report_shrunk(const Trial& trial, const SolverProcess& process, const Budget& budget,
                     Answer& answer) const {
    constexpr std::size_t most_calls = 300;
    const Points small = shrink_failure(
        trial.points, trial.judgement.fault,
        [&](const Points& points) { return process.solve(points); }, most_calls, budget);
    const Finding truth = checked_finding(small, {});
    const std::string text = csv_text(small);
    answer.fields["shrunk"].push_back(
        {{"name", trial.name}, {"verdict", truth.verdict()}, {"csv", text}});
    answer.line(fmt::format("{} fails in the same way on these {} points, which are {}:",
                            trial.name, small.size(), truth.verdict()));
    answer.text += text;
    if (!failures) return;
    std::filesystem::create_directories(*failures);
    write_file(fmt::format("{}/{}.csv", *failures, trial.name), text);
    certify(small, {truth}).save(fmt::format("{}/{}.json", *failures, trial.name));
  }

  static std::vector<Expectation> report(const std::vector<Trial>& trials, Answer& answer) {
    std::vector<Expectation> expectations;
    std::map<std::string, std::size_t> counts;
    for (const Trial& trial : trials) {
      const auto& [fault, reason] = trial.judgement;
      const bool answered = fault != Fault::no_answer;
      const char* result = fault == Fault::none ? "right" : answered ? "wrong" : "unanswered";
      ++counts[result];
      if (fault != Fault::none) answer.line(fmt::format("{}: {}", trial.name, reason));
      answer.fields["instances"].push_back(
          {{"name", trial.name}, {"result", result}, {"reason", reason}});
      expectations.push_back(
          {trial.name, outcome_of(answered ? std::optional(fault == Fault::none) : std::nullopt),
           reason});
    }
    for (const char* result : {"right", "wrong", "unanswered"})
      answer.fields[result] = counts[result];
    answer.line(fmt::format("{} instances: {} right, {} wrong, {} unanswered", trials.size(),
                            counts["right"], counts["wrong"], counts["unanswered"]));
    return expectations;
  }

  Exit operator()() const {
    if (!answers_path && !solver) throw InputError("give --answers FILE or --solver COMMAND");
    const Budget budget = run.start();
    const Precision format = precision_named(precision.value_or("float64"));
    std::vector<Trial> trials = read_trials();
    std::map<std::string, SolverAnswer> answers = listed_answers(trials, format);
    std::optional<SolverProcess> process;
    if (solver) process.emplace(*solver, solver_time.value_or(60), format, budget);
    try {
      for (Trial& trial : trials) {
        budget.progress("judging " + trial.name);
        const Finding truth = checked_finding(trial.points, budget);
        trial.judgement =
            judge(trial.points, truth, process ? process->solve(trial.path) : answers[trial.name]);
      }
    } catch (const OutOfTime&) {
      warn("stopped before the last instance");
    }
    Answer answer;
    const std::vector<Expectation> expectations = report(trials, answer);
    std::size_t left = shrink.value_or(1);
    for (const Trial& trial : trials) {
      if (!process || left == 0 || !trial.judgement.failed()) continue;
      --left;
      budget.progress("shrinking " + trial.name);
      report_shrunk(trial, *process, budget, answer);
    }
    run.print(answer);
    return junit.conclude("judge", expectations);
  }
};

void declare_judge(Command& command) {
  const auto self = std::make_shared<JudgeCommand>();
  command.argument("FOLDER", self->folder, "Instances: .csv files of two classes");
  command.option("ANSWERS,--answers FILE", self->answers_path,
                 "A line an instance: its name, then its answer");
  command.option(
      "--solver COMMAND", self->solver,
      "A shell command that gets an instance's path, last or at {}, and prints its answer");
  command.exclusive("--answers", "--solver");
  command.choice("--precision", self->precision, {"float32", "float64"},
                 "The floats that a hyperplane's decimals stand for (default: float64)");
  command.seconds("--solver-time-limit", self->solver_time, "For one call (default: 60)");
  command.option("--shrink N", self->shrink, 0, 1'000'000,
                 "Shrink the first N failures (default: 1)");
  command.option("--failures FOLDER", self->failures,
                 "Keep the shrunk instances and their certificates");
  command.seconds("--time-limit", self->run.time_limit, "Stop then, and report what was judged");
  command.flag("--json", self->run.json, "Print the answer as JSON");
  self->junit.declare(command);
  command.action([self] { return (*self)(); });
}

const Registration judge_command("judge", "Test a solver's answers against the exact ones",
                                 declare_judge);

}  // namespace
}  // namespace hullproof::cli
