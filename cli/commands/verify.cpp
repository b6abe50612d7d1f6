#include "hullproof/jobs/verify.hpp"

#include <fmt/format.h>

#include <atomic>

#include "data_options.hpp"
#include "evidence_text.hpp"
#include "files.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/testing/solvers/result_file.hpp"
#include "network_text.hpp"
#include "region_text.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct VerifyCommand {
  std::string network;
  std::string property;
  std::optional<std::string> expect;
  std::optional<std::string> result_file;
  bool scores = false;
  PrecisionOption precision;
  Run run;
  /// The thread that gives up reads it.
  std::atomic<bool> has_declaration = false;

  void declare(Command& command) {
    declare_network(command, network);
    command.argument("PROPERTY", property,
                     "VNN-LIB 1.0 or 2.0: the inputs, and the outputs that must not occur");
    command.reads("PROPERTY");
    command.choice("--expect", expect, {"holds", "violated"},
                   "Exit with 1 if the verdict is the other one");
    command.option("--result FILE", result_file,
                   "Write the answer as the verification competition wants it");
    command.writes("--result");
    declare_scores(command, scores);
    precision.declare(command);
    run.declare_junit(command);
    run.declare(command);
  }

  void describe(const VerifyResult& result, const Witness& witness, Answer& answer) const {
    answer.fields["counterexample"] = witness_fields(witness);
    const StoredGraph& stored = *result.network;
    answer.line(fmt::format(
        "violated: at this input, {}{}",
        scores && stored.gives != FileOutput::scores ? "for " + scores_phrase(stored) + ", " : "",
        witness.in_floats ? fmt::format("by the {} run that adds in order",
                                        precision_name(result.precision.value()))
                          : "in real arithmetic"));
    answer.line(fmt::format("  input ({}float32): {}", is_float32(witness.input) ? "" : "not ",
                            values_text(witness.input)));
    answer.line("  output: " + values_text(witness.output));
    if (witness.scores) answer.line("  scores: " + values_text(*witness.scores));
  }

  Exit operator()() {
    VerifyJob job{network, property, precision.value()};
    if (expect) job.expect_holds = *expect == "holds";
    job.scores = scores;
    job.real = precision.is_real();
    job.on_reading = [this](const Property& read) { has_declaration = read.declared.has_value(); };
    if (result_file) {
      run.on_giving_up = [this] {
        write_output(*result_file,
                     result_text(has_declaration ? std::optional(Declaration()) : std::nullopt,
                                 ResultVerdict::timed_out));
      };
    }
    const VerifyResult result = run(job);
    const std::size_t regions = result.property.queries.size();
    Answer answer;
    answer.fields.update(
        {{"verdict", result.verdict()},
         {"regions", regions},
         {"regions_proved", result.proved},
         {"leaves", result.leaves},
         {"precision", result.precision ? precision_name(*result.precision) : "real"}});
    if (result.counterexample) {
      describe(result, *result.counterexample, answer);
    } else if (result.holds) {
      answer.line(fmt::format("holds: for all inputs of {}, {}",
                              regions == 1 ? "the region" : fmt::format("the {} regions", regions),
                              arithmetic_words(*result.network, scores, result.precision)));
      answer.line(fmt::format("  the proof has {} {}", result.leaves,
                              result.leaves == 1 ? "leaf" : "leaves"));
    } else {
      answer.line(fmt::format("undecided: {} of {} proved{}", result.proved,
                              counted(regions, "region"),
                              result.proved == regions ? " in real arithmetic alone" : ""));
    }
    const Expectation& own = result.expectations[0];
    if (expect || !result.holds)
      answer.verdict(own.outcome, own.outcome == Outcome::met ? own.name : own.detail);
    run.start_writing();
    if (result_file) write_output(*result_file, competition_text(result));
    return run.finish(result, std::move(answer));
  }
};

const Registration verify_command("verify", "Prove or refute a property for all inputs of a region",
                                  declare<VerifyCommand>);

}  // namespace
}  // namespace hullproof::cli
