#include <atomic>

#include "evidence_text.hpp"
#include "files.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/testing/solvers/result_file.hpp"
#include "region_options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

void describe_verdict(const Document& answer, bool of_scores, Text& text) {
  const std::size_t regions = answer["regions"].count();
  if (const Document witness = answer["counterexample"]) {
    text.line("violated: at this input, {}{}", scores_prefix(answer, of_scores),
              witness["float_run"]
                  ? fmt::format("by the {} run that adds in order", answer["precision"])
                  : "in real arithmetic");
    text.line("  input ({}float32): {}", witness["float32"] ? "" : "not ",
              values_text(witness["input"]));
    text.line("  output: {}", values_text(witness["output"]));
    if (witness["scores"]) text.line("  scores: {}", values_text(witness["scores"]));
  } else if (answer["verdict"] == "holds") {
    text.line("holds: for all inputs of {}, {}",
              regions == 1 ? "the region" : fmt::format("the {} regions", regions),
              arithmetic_words(answer, of_scores));
    const std::size_t leaves = answer["leaves"].count();
    text.line("  the proof has {} {}", leaves, leaves == 1 ? "leaf" : "leaves");
  } else {
    const std::size_t proved = answer["regions_proved"].count();
    text.line("undecided: {} of {} proved{}", proved, counted(regions, "region"),
              proved == regions ? " in real arithmetic alone" : "");
    if (const Rational share = answer["share_proved"].number(); share * regions > proved)
      text.line("  the search has {} of the whole proof", percentage(Towards::below, share));
  }
}

struct VerifyCommand {
  VerifyJob job;
  std::vector<std::string> files;
  std::optional<std::string> result_file;
  Run run;
  /// The thread that gives up reads it.
  std::atomic<bool> has_declaration = false;

  void declare(Command& command) {
    declare_network(command, job.network);
    command
        .arguments("PROPERTY", files,
                   "VNN-LIB 1.0 or 2.0: the inputs, and the outputs that must not occur. If it has "
                   "several networks, their other files stand before it")
        .reads();
    declare_expected_verdict(command, job.expect_holds);
    command
        .option("--result FILE", result_file,
                "Write the answer as the verification competition wants it")
        .writes();
    declare_scores(command, job.scores);
    declare_runs(command, job.precision, job.real);
    declare_ulps(command, job.ulps);
    declare_resume(command, job.resume);
    run.declare_junit(command);
    run.declare(command);
  }

  Exit operator()() {
    job.property = files.back();
    job.others.assign(files.begin(), files.end() - 1);
    job.on_reading = [this](const Property& read) { has_declaration = read.declared.has_value(); };
    if (result_file) {
      run.on_giving_up = [this] {
        write_output(*result_file,
                     result_text(has_declaration ? std::optional(Declaration()) : std::nullopt,
                                 ResultVerdict::timed_out));
      };
    }
    const VerifyResult result = run(job);
    run.start_writing();
    if (result_file) write_output(*result_file, competition_text(result));
    return run.finish(result, answer_of(job, result), [&](const Document& answer, Text& text) {
      describe_verdict(answer, job.scores, text);
      describe_outcome(job.expect_holds.has_value(), text);
    });
  }
};

const Registration verify_command("verify", "Prove or refute a property for all inputs of a region",
                                  declare<VerifyCommand>);

}  // namespace
}  // namespace hullproof::cli
