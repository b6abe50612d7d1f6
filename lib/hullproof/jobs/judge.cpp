#include "hullproof/jobs/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "hullproof/io/names.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/testing/solvers/answer_text.hpp"
#include "hullproof/testing/solvers/shrinking.hpp"
#include "hullproof/testing/solvers/solver_process.hpp"

namespace hullproof {
namespace {

std::string instance_name(const std::string& path) { return std::filesystem::path(path).stem(); }

std::map<std::string, SolverAnswer> listed_answers(const JudgeJob& job,
                                                   const std::vector<Trial>& trials) {
  if (!job.answers) return {};
  InputFile file(*job.answers);
  std::map<std::string, SolverAnswer> answers = read_answers(file, job.precision);
  for (const auto& entry : answers) {
    if (std::ranges::count(trials, entry.first, &Trial::name) > 0) continue;
    file.fail(fmt::format("{} is no instance in {}", shown(entry.first), job.folder));
  }
  return answers;
}

SolvedInstance shrunk_failure(const Trial& trial, const Points& points,
                              const SolverProcess& process, const Control& control) {
  constexpr std::size_t most_calls = 300;
  const Budget& budget = control.budget;
  budget.progress("shrinking " + trial.name);
  const Solver solver = [&](const Points& smaller) { return process.solve(smaller); };
  return solved_instance(trial.name,
                         shrink_failure(points, trial.judgement.fault, solver, most_calls, budget),
                         control.inner({}));
}

}  // namespace

std::vector<std::string> instance_paths(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != ".csv" || path.filename().string().starts_with("answers")) continue;
    if (!is_utf8(path.stem())) throw InputError(shown(path.string()) + ": the name is not UTF-8");
    paths.push_back(path);
  }
  if (error) throw InputError(fmt::format("{}: {}", folder, error.message()));
  if (paths.empty())
    throw InputError(folder + " holds no .csv file; `hullproof suite` writes some");
  std::ranges::sort(paths, {}, instance_name);
  return paths;
}

JudgeResult run_job(const JudgeJob& job, const Control& control) {
  if (job.answers.has_value() == job.solver.has_value()) {
    throw InputError("give " + option("answers", "FILE") + " or " + option("solver", "COMMAND"));
  }
  Steps steps(control);
  JudgeResult result;
  result.checker = control.checker();
  std::vector<Trial>& trials = result.trials;
  const std::vector<std::string> paths = instance_paths(job.folder);
  std::vector<Points> instances;
  for (const std::string& path : paths) {
    trials.push_back({instance_name(path)});
    if (instances.emplace_back(read_points(path)).classes() == 2) continue;
    throw InputError(path + ": an instance needs exactly two classes");
  }
  std::map<std::string, SolverAnswer> answers = listed_answers(job, trials);
  const Budget budget = steps.search();
  std::optional<SolverProcess> process;
  if (job.solver) process.emplace(*job.solver, job.solver_seconds, job.precision, budget);
  try {
    for (std::size_t k = 0; k < trials.size(); ++k) {
      const std::string& name = trials[k].name;
      budget.progress("judging " + name);
      const Finding truth = solved_instance(name, instances[k], control.inner(budget)).truth;
      trials[k].judgement = judge(instances[k], truth,
                                  process ? process->solve(instances[k], paths[k]) : answers[name]);
    }
  } catch (const OutOfTime&) {
    steps.warn("stopped before the last instance");
  }
  for (std::size_t k = 0; k < trials.size(); ++k) {
    const auto& [fault, reason] = trials[k].judgement;
    result.expectations.push_back(
        {printable(trials[k].name),
         fault == Fault::no_answer ? Outcome::undecided : outcome_of(fault == Fault::none),
         reason});
    if (process && trials[k].judgement.failed() && result.shrunk.size() < job.shrink) {
      result.shrunk.push_back(
          shrunk_failure(trials[k], instances[k], *process, control.inner(budget)));
    }
  }
  return result;
}

}  // namespace hullproof
