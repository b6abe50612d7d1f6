#include "hullproof/exact/enclosure.hpp"
#include "hullproof/run/input_error.hpp"
#include "options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

void describe_comparison(const Document& answer, Text& text) {
  text.counts(answer);
  const Document tolerance = answer["tolerance"];
  if (tolerance) {
    text.line(
        "the outputs are taken as results of the last {}, which is assumed to add an error of at "
        "most {}{}",
        answer["ending"], bound_text(Towards::above, tolerance.number()),
        answer["ending"] == "LogSoftmax" ? " times the sizes involved" : "");
  }
  if (const Document worst = answer["worst"]["words"])
    answer["is_certified"] ? text.line("{}", worst) : text.uncertified("{}", worst);
  for (const Document change : answer["changed_classes"]) {
    text.uncertified("row {} (line {}) changes class from {} to {}", change["row"], change["line"],
                     text.output(change["exact_output"]), text.output(change["given_output"]));
  }
}

struct CompareCommand {
  CompareJob job = {};
  std::optional<Precision> precision;
  Run run;

  void declare(Command& command) {
    declare_network(command, job.network);
    declare_data(command, job.data);
    command.argument("OUTPUTS", job.outputs, "Another program's outputs, a row for each point")
        .reads();
    declare_precision(command, "--precision", precision,
                      "The precision of that program (required)");
    command.choice(
        "--outputs", job.probabilities, {{"scores", false}, {"probabilities", true}},
        "Whether they come before or after a last Softmax or Sigmoid; by default, the nearer");
    declare_ulps(command, job.ulps);
    run.declare_junit(command);
    run.declare(command);
  }

  Exit operator()() {
    if (!precision) throw InputError("give the run's --precision: float32 or float64");
    job.precision = *precision;
    CompareResult result = run(job);
    const Expectation own = result.expectations.at(0);
    // A JUnit report may gather many runs, so its test is named after the files.
    result.expectations[0].name =
        fmt::format("{} is a {} run of {}", std::get<std::string>(job.outputs),
                    precision_name(*precision), std::get<std::string>(job.network));
    return run.finish(result, answer_of(job, result), [&](const Document& answer, Text& text) {
      describe_comparison(answer, text);
      const std::string passed = own.name + (answer["is_certified"] ? "" : " (not certified)");
      text.verdict(own.outcome, own.outcome == Outcome::met ? passed : own.detail);
    });
  }
};

const Registration compare_command("compare", "Test a float run of a network against the exact one",
                                   declare<CompareCommand>);

}  // namespace
}  // namespace hullproof::cli
