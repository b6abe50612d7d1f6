#include "hullproof/jobs/verifier_judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "hullproof/io/names.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/jobs/verify.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/testing/solvers/assignment.hpp"
#include "hullproof/testing/solvers/claimed_input.hpp"
#include "hullproof/testing/solvers/verifier_process.hpp"

namespace hullproof {
namespace {

namespace fs = std::filesystem;

/// For finding a true answer.
constexpr double least_seconds = 60;

std::string list_path(const std::string& folder) { return fs::path(folder) / "instances.csv"; }

std::vector<ListedInstance> listed_in(const std::string& folder) {
  InputFile file(list_path(folder));
  return read_instance_list(file);
}

std::optional<std::string> result_file(const std::string& folder, const std::string& name) {
  for (const char* ending : {".result", ".txt"}) {
    if (fs::path path = fs::path(folder) / (name + ending); fs::exists(path)) return path;
  }
  return std::nullopt;
}

/// Beside the competition's table.
std::optional<std::string> counterexample_file(const std::string& table,
                                               const ListedInstance& one) {
  for (const char* ending : {"", ".gz"}) {
    fs::path path = fs::path(table).replace_filename(one.counterexample + ending);
    if (fs::exists(path)) return path;
  }
  return std::nullopt;
}

std::vector<VerifierAnswer> tabled_answers(const std::string& path, const std::string& folder,
                                           const std::vector<ListedInstance>& instances) {
  InputFile file(path);
  // A benchmark's folder has its name, and may have one folder for each version of VNN-LIB.
  const fs::path own = fs::canonical(folder);
  std::vector<VerifierAnswer> answers =
      read_verdicts(file, instances, {own.filename(), own.parent_path().filename()});
  for (std::size_t k = 0; k < answers.size(); ++k) {
    if (answers[k].verdict != VerifierAnswer::Verdict::sat) continue;
    const std::optional<std::string> values = counterexample_file(path, instances[k]);
    if (!values) continue;
    try {
      InputFile kept(*values);
      // One of the competition's two harnesses leaves the verdict in the file.
      const VerifierAnswer whole = parse_result(kept.text());
      answers[k].assignment =
          whole.verdict == VerifierAnswer::Verdict::sat ? whole.assignment : kept.text();
    } catch (const InputError& error) {
      answers[k] = {VerifierAnswer::Verdict::broken,
                    {},
                    std::string("its counterexample cannot be read: ") + error.what()};
    }
  }
  return answers;
}

std::vector<VerifierAnswer> filed_answers(const std::string& path,
                                          const std::vector<ListedInstance>& instances) {
  std::vector<VerifierAnswer> answers;
  bool any = false;
  for (const ListedInstance& one : instances) {
    const std::optional<std::string> file = result_file(path, one.name);
    answers.push_back(file ? read_result(*file) : VerifierAnswer{});
    any = any || file;
  }
  if (any) return answers;
  throw InputError(fmt::format("{} holds no result, such as {}.result", printable(path),
                               printable(instances[0].name)));
}

/// Nothing if it is undecided.
std::optional<bool> true_verdict(const VerifyJob& job, const Control& control) try {
  return run_job(job, control).holds;
} catch (const OutOfTime&) {
  return std::nullopt;
}

/// Whether a run in the declared precision breaks the property at this input.
std::optional<bool> breaks_in_floats(const SharedNetwork& stored, const Property& stated,
                                     const Vector& input, Precision precision,
                                     const Control& control) {
  const Property there = property_at(stated, input, precision);
  if (there.queries.empty()) return false;
  const std::optional<bool> holds = true_verdict({stored, there, precision}, control);
  return holds ? std::optional(!*holds) : std::nullopt;
}

/// What is wrong with the answer, or why that is not known. `control` is for the true one.
std::pair<Outcome, std::string> judge_answer(const VerifierAnswer& answer,
                                             const SharedNetwork& stored, const std::string& path,
                                             Precision precision, const Control& control) {
  using enum VerifierAnswer::Verdict;
  if (answer.verdict == undecided)
    return {Outcome::undecided, answer.remark.empty() ? "gave no answer" : answer.remark};
  if (answer.verdict == broken) return {Outcome::failed, answer.remark};
  const PosedProperty question = posed(path, stored);
  const Property& property = question.restated;
  const std::optional<Precision> floats = question.precision;
  std::optional<Vector> input;
  try {
    input = assigned_input(answer.assignment, property.declared);
  } catch (const InputError& error) {
    return {Outcome::failed, std::string("its counterexample is malformed: ") + error.what()};
  }
  std::optional<std::string> flaw;
  if (input) {
    const StoredGraph& own = *question.network;
    const Graph graph = (own.input_box ? with_clipping(own) : own).folded().graph;
    try {
      if (!floats && rests_on_doubts(graph, property, *input, precision)) {
        return {Outcome::undecided,
                fmt::format("its counterexample is too near the bound for irrational {}",
                            graph.is_enclosed() ? "values" : "weights")};
      }
      flaw = flaw_of_counterexample(graph, property, *input, floats.value_or(precision));
    } catch (const OutsideDomain& error) {
      return {Outcome::undecided, fmt::format("at its counterexample, {}", error.what())};
    }
    const std::optional<bool> breaks =
        floats ? breaks_in_floats(stored, question.stated, *input, *floats, control) : !flaw;
    if (!breaks)
      return {Outcome::undecided, "whether its counterexample is one depends on how a run rounds"};
    if (*breaks) return {Outcome::met, ""};
    if (!flaw) flaw = fmt::format("is none in {}", precision_name(floats.value()));
  }
  const std::optional<bool> holds = true_verdict({stored, path, floats}, control);
  if (flaw) {
    return {Outcome::failed, fmt::format("said sat, {}but its counterexample {}",
                                         holds == false ? "rightly, " : "", *flaw) +
                                 (holds == true ? ", and the property holds" : "")};
  }
  if (!holds) {
    return {Outcome::undecided, fmt::format("the judge did not decide the instance in time{}",
                                            floats ? ", or it depends on how a run rounds" : "")};
  }
  if (*holds == (answer.verdict == unsat)) return {Outcome::met, ""};
  return {Outcome::failed, *holds ? "said sat, but the property holds"
                                  : "said unsat, but there is a counterexample"};
}

}  // namespace

bool holds_properties(const std::string& folder) {
  std::error_code ignored;
  if (!fs::is_regular_file(list_path(folder), ignored)) return false;
  InputFile file(list_path(folder));
  return lists_instances(file);
}

std::vector<std::string> files_read_by(const VerifierJudgeJob& job) {
  std::vector<std::string> paths = {list_path(job.folder)};
  const std::vector<ListedInstance> instances = listed_in(job.folder);
  for (const ListedInstance& one : instances) {
    for (const NamedNetwork& own : one.networks) paths.push_back(listed_file(paths[0], own.path));
    paths.push_back(listed_file(paths[0], one.property));
    if (!job.answers) continue;
    const std::optional<std::string> file = fs::is_directory(*job.answers)
                                                ? result_file(*job.answers, one.name)
                                                : counterexample_file(*job.answers, one);
    if (file) paths.push_back(*file);
  }
  return paths;
}

VerifierJudgeResult run_job(const VerifierJudgeJob& job, const Control& control) {
  if (job.answers.has_value() == job.verifier.has_value())
    throw InputError("give " + option("answers", "RESULTS") + " or " + option("solver", "COMMAND"));
  Steps steps(control);
  const std::vector<ListedInstance> instances = listed_in(job.folder);
  const std::string list = list_path(job.folder);
  VerifierJudgeResult result;
  result.checker = control.checker();
  for (const ListedInstance& one : instances) {
    // A fault in the last instance must not show only after hours.
    if (one.networks.size() > 1 ||
        !posed(listed_file(list, one.property),
               Steps(Control{control.budget}).network(listed_file(list, one.networks[0].path)))
             .stated.networks.empty())
      throw InputError(printable(one.property) + ": only answers about one network are judged");
    result.names.push_back(one.name);
    result.expectations.push_back(
        {printable(one.name), Outcome::undecided, "was not reached in time"});
    control.budget.poll();
  }
  std::vector<VerifierAnswer> answers;
  if (job.answers) {
    answers = fs::is_directory(*job.answers) ? filed_answers(*job.answers, instances)
                                             : tabled_answers(*job.answers, job.folder, instances);
  }
  const Budget budget = steps.search();
  std::optional<VerifierProcess> process;
  if (job.verifier) process.emplace(*job.verifier, budget);
  try {
    for (std::size_t k = 0; k < instances.size(); ++k) {
      budget.poll();
      budget.progress("judging " + instances[k].name);
      const std::string network = listed_file(list, instances[k].networks[0].path);
      const std::string property = listed_file(list, instances[k].property);
      const double seconds = instances[k].seconds;
      const VerifierAnswer answer =
          process ? process->answer(network, property, job.verifier_seconds.value_or(seconds))
                  : answers[k];
      const Control own = control.inner(budget.within(std::max(seconds, least_seconds)));
      std::tie(result.expectations[k].outcome, result.expectations[k].detail) =
          judge_answer(answer, Steps(own).network(network), property, job.precision, own);
    }
  } catch (const OutOfTime&) {
    steps.warn("stopped before the last instance");
  }
  return result;
}

}  // namespace hullproof
