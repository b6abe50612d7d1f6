#include "evidence_text.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/run/input_error.hpp"
#include "region_options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct MonotoneCommand {
  MonotoneJob job;
  RegionOptions region;
  Run run;

  void declare(Command& command) {
    declare_network(command, job.network);
    region.declare(command);
    command.option("--input I", job.input,
                   "The input that rises: its number from 0, or a column of DATA");
    command.option("--output O", job.output,
                   "The output: its number from 0, or its class (default: all)");
    command.flag("--decreasing", job.decreasing,
                 "Ask whether it never rises, and not whether it never falls");
    declare_expected_verdict(command, job.expect_holds);
    declare_scores(command, job.scores);
    run.declare_junit(command);
    run.declare(command, "-o,--certificate");
  }

  void describe(const Document& answer, Text& text) const {
    const char* verb = job.decreasing ? "rises" : "falls";
    const auto refute = [&](const Document& runs) {
      const std::size_t input = answer["input"].count();
      const std::size_t output = runs["which"].count();
      text.line("violated: output {} {} as input {} rises, in real arithmetic", output, verb,
                input);
      text.line("  from the input {} to {}", values_text(runs["input"]),
                values_text(runs["other_input"]));
      text.line("  it goes from {} to {}", hullproof::describe(runs["output"][output].number()),
                hullproof::describe(runs["other_output"][output].number()));
    };
    const std::string subject =
        answer["output"] ? fmt::format("output {} never", answer["output"]) : "no output";
    describe_verdicts(answer,
                      fmt::format("{} {} as input {} rises", subject, verb, answer["input"]),
                      job.expect_holds.has_value(), refute, text);
  }

  Exit operator()() {
    if (job.input.empty()) throw InputError("give the input that rises with --input I");
    job.region = region.source();
    return run.conclude(job, std::bind_front(&MonotoneCommand::describe, this));
  }
};

const Registration monotone_command("monotone",
                                    "Decide whether an output never falls as one input rises",
                                    declare<MonotoneCommand>);

}  // namespace
}  // namespace hullproof::cli
