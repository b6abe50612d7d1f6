#include "evidence_text.hpp"
#include "region_options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct EquivalentCommand {
  EquivalentJob job;
  RegionOptions region;
  Run run;

  void declare(Command& command) {
    declare_network(command, job.network);
    command.argument("OTHER", job.other, "The network to compare it with").reads();
    region.declare(command);
    command.number("--tolerance T", job.tolerance,
                   "No output of the two may differ by more than T");
    command.flag("--same-class", job.same_class, "The two must have the same largest output");
    declare_expected_verdict(command, job.expect_holds);
    declare_scores(command, job.scores);
    run.declare_junit(command);
    run.declare(command);
  }

  void describe(const Document& answer, Text& text) const {
    const std::string tolerance = decimal_or_fraction(job.tolerance.value_or(0));
    const auto refute = [&](const Document& runs) {
      text.line(
          "violated: at this input {}, in real arithmetic",
          job.tolerance ? "an output differs by more than " + tolerance : "the classes differ");
      text.line("  input: {}", values_text(runs["input"]));
      text.line("  output: {}", values_text(runs["output"]));
      text.line("  the other's: {}", values_text(runs["other_output"]));
    };
    describe_verdicts(
        answer,
        job.tolerance ? "no output differs by more than " + tolerance : "the two give one class",
        job.expect_holds.has_value(), refute, text);
  }

  Exit operator()() {
    job.region = region.source();
    return run.conclude(job, std::bind_front(&EquivalentCommand::describe, this));
  }
};

const Registration equivalent_command("equivalent", "Decide whether two networks agree on a region",
                                      declare<EquivalentCommand>);

}  // namespace
}  // namespace hullproof::cli
