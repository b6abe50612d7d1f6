#include "hullproof/jobs/compare.hpp"

#include <fmt/format.h>

#include "data_options.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/run/input_error.hpp"
#include "network_text.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

void describe_worst(const Deviation& worst, const Points& points, bool certified, Answer& answer) {
  answer.fields["worst"] = {
      {"row", worst.row + 1},
      {"line", points.line(worst.row)},
      {"output", worst.output},
      {"given", stands_for_non_finite(worst.given)
                    ? nlohmann::json()
                    : nlohmann::json(decimal_or_fraction(worst.given))},
      {"exact", decimal_or_fraction(worst.exact)},
      {"bound", decimal_or_fraction(decimal_towards(Towards::above, worst.bound, 10))}};
  const std::string words = deviation_words(worst, points);
  certified ? answer.line(words) : answer.uncertified("worst", words);
}

void describe_changes(const Comparison& comparison, const StoredGraph& stored, const Points& points,
                      Answer& answer) {
  const std::vector<std::string> printed = output_names(stored);
  const std::vector<std::string>& names = stored.class_names.empty() ? printed : stored.class_names;
  answer.fields["changed_classes"] = nlohmann::json::array();
  for (const auto& [row, exact, given] : comparison.changed) {
    answer.uncertified("changed_classes",
                       fmt::format("row {} (line {}) changes class from {} to {}", row + 1,
                                   points.line(row), printed[exact], printed[given]));
    answer.fields["changed_classes"].push_back({{"row", row + 1},
                                                {"line", points.line(row)},
                                                {"exact", names[exact]},
                                                {"given", names[given]}});
  }
}

void describe_tolerance(const Rational& tolerance, LastActivation last, Answer& answer) {
  answer.fields["tolerance"] = decimal_or_fraction(tolerance);
  answer.line(
      fmt::format("the outputs are taken as results of the last {}, which is assumed to add an "
                  "error of at most {}{}",
                  name_of(last), bound_text(Towards::above, tolerance),
                  last == LastActivation::log_softmax ? " times the sizes involved" : ""));
}

struct CompareCommand {
  std::string network;
  DataOptions data;
  std::string outputs;
  std::optional<std::string> precision;
  std::optional<std::string> kind;
  Run run;

  void declare(Command& command) {
    declare_network(command, network);
    data.declare(command);
    command.argument("OUTPUTS", outputs, "Another program's outputs, a row for each point");
    command.reads("OUTPUTS");
    command.choice("--precision", precision, {"float32", "float64"},
                   "The precision of that program (required)");
    command.choice(
        "--outputs", kind, {"scores", "probabilities"},
        "Whether they come before or after a last Softmax or Sigmoid; by default, the nearer");
    run.declare_junit(command);
    run.declare(command);
  }

  Exit operator()() {
    if (!precision) throw InputError("give the run's --precision: float32 or float64");
    CompareResult result =
        run(CompareJob{network, data.source(), outputs, precision_named(*precision),
                       kind ? std::optional(*kind == "probabilities") : std::nullopt});
    const Comparison& comparison = result.comparison;
    const Points& points = result.inputs.points;
    Answer answer;
    answer.count(Counts(result.inputs));
    const bool certified = !result.tolerance;
    answer.fields["outputs_are"] = certified ? "scores" : "probabilities";
    if (result.tolerance)
      describe_tolerance(*result.tolerance, result.network->last_activation, answer);
    if (comparison.worst) describe_worst(*comparison.worst, points, certified, answer);
    describe_changes(comparison, *result.network, points, answer);
    const std::optional<bool> passed = comparison.passed();
    answer.fields["verdict"] = !passed ? "undecided" : *passed ? "passed" : "failed";
    answer.fields["rows_outside"] = comparison.outside.size();
    if (!certified) answer.uncertified("verdict");
    auto& [name, outcome, detail] = result.expectations.at(0);
    answer.verdict(outcome,
                   outcome == Outcome::met ? name + (certified ? "" : " (not certified)") : detail);
    name = fmt::format("{} is a {} run of {}", outputs, *precision, network);
    return run.finish(result, std::move(answer));
  }
};

const Registration compare_command("compare", "Test a float run of a network against the exact one",
                                   declare<CompareCommand>);

}  // namespace
}  // namespace hullproof::cli
