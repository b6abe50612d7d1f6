#include "hullproof/io/points/table_writer.hpp"
#include "hullproof/jobs/judge.hpp"
#include "hullproof/jobs/verifier_judge.hpp"
#include "hullproof/jobs/verifier_suite.hpp"
#include "running.hpp"

namespace hullproof::python {
namespace {

/// The verdicts and the files, each by its name.
py::tuple make_suite(bool for_verifier, const std::optional<std::string>& precision,
                     std::size_t count, const Limits& limits) {
  py::dict verdicts;
  std::map<std::string, std::string> files;
  if (for_verifier) {
    VerifierSuiteResult result =
        run(VerifierSuiteJob{precision_named(precision.value_or("float32")), count}, limits);
    for (const auto& [name, holds] : result.instances)
      verdicts[py::str(name)] = holds ? "unsat" : "sat";
    files = std::move(result.files);
  } else {
    const SuiteResult result =
        run(SuiteJob{precision_named(precision.value_or("float64")), count}, limits);
    for (const SolvedInstance& instance : result.instances)
      verdicts[py::str(instance.name)] = instance.truth.verdict();
    files = files_of(result.instances);
    files["answers.txt"] = result.answers;
  }
  py::dict contents;
  for (const auto& [name, bytes] : files) contents[py::str(name)] = py::bytes(bytes);
  return py::make_tuple(verdicts, contents);
}

py::list plain_trials(const Certified& result, const std::vector<std::string>& names) {
  py::list trials;
  for (std::size_t k = 0; k < names.size(); ++k) {
    const Expectation& own = result.expectations[k];
    trials.append(py::make_tuple(names[k], trial_word(own.outcome), own.detail));
  }
  return trials;
}

/// The trials, and the shrunk instances as CSV by name.
py::tuple judge_folder(const std::string& folder, const std::optional<std::string>& answers,
                       const std::optional<std::string>& command,
                       const std::optional<std::string>& precision, std::optional<double> seconds,
                       std::size_t shrink, const Limits& limits) {
  py::dict shrunk;
  if (holds_properties(folder)) {
    const VerifierJudgeResult result =
        run(VerifierJudgeJob{folder, answers, command,
                             precision_named(precision.value_or("float32")), seconds},
            limits);
    return py::make_tuple(plain_trials(result, result.names), shrunk);
  }
  JudgeJob job{folder, answers, command, precision_named(precision.value_or("float64"))};
  job.solver_seconds = seconds.value_or(job.solver_seconds);
  job.shrink = shrink;
  const JudgeResult result = run(job, limits);
  std::vector<std::string> names;
  std::ranges::transform(result.trials, std::back_inserter(names), &Trial::name);
  for (const SolvedInstance& small : result.shrunk)
    shrunk[py::str(small.name)] = csv_text(small.points);
  return py::make_tuple(plain_trials(result, names), shrunk);
}

}  // namespace

void bind_suites(py::module_& module) {
  module.def("suite", make_suite);
  module.def("judge", judge_folder);
}

}  // namespace hullproof::python
