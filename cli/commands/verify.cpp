#include <atomic>

#include "benchmark.hpp"
#include "evidence_text.hpp"
#include "files.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/onnx/tensor_writer.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/testing/solvers/instance_list.hpp"
#include "hullproof/testing/solvers/result_file.hpp"
#include "progress.hpp"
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

FolderContents serialised(const Property& property, const Witness& found) {
  FolderContents files;
  for (const TensorValues& own : assigned_tensors(property, found.input, found.output)) {
    if (own.tensor.name.find('/') != std::string::npos)
      throw InputError(shown(own.tensor.name) + " cannot be the name of a file");
    files[own.tensor.name + ".pb"] = tensor_bytes(own.tensor, own.values);
  }
  return files;
}

struct VerifyCommand {
  VerifyJob job;
  std::vector<std::string> files;
  std::vector<std::string> networks;
  std::optional<std::string> result_file;
  std::optional<std::string> assignments;
  std::optional<std::string> certificates;
  std::optional<double> timeout;
  std::optional<Command> options;
  Run run;
  /// The thread that gives up reads it.
  std::atomic<bool> has_declaration = false;

  void declare(Command& command) {
    options = command;
    command
        .arguments(
            "FILES", files,
            "NET PROPERTY: a network, or several, and a VNN-LIB file with the inputs and the "
            "outputs that must not occur. Or alone, a benchmark's folder or its instances.csv")
        .reads();
    declare_expected_verdict(command, job.expect_holds);
    command
        .option("--result FILE", result_file,
                "Write the answer as the competition wants it (for a benchmark: results.csv)")
        .writes();
    declare_scores(command, job.scores);
    declare_runs(command, job.precision, job.real);
    declare_ulps(command, job.ulps);
    declare_resume(command, job.resume);
    command.on_each(
        "--network NAME=FILE", [this](const std::string& own) { networks.push_back(own); },
        "VNN-LIB's own form: the property stands alone, and the answer is sat, unsat, timed-out or "
        "unknown");
    command
        .option("--serialise-assignments FOLDER", assignments,
                "Write each tensor of a counterexample there, as an ONNX TensorProto")
        .writes_into();
    command.seconds("--timeout", timeout, "The time limit of one property, also in a benchmark");
    command.option("--certificates FOLDER", certificates, "Keep a benchmark's certificates there")
        .writes_into();
    run.declare_junit(command);
    run.declare(command);
  }

  void refuse(std::initializer_list<const char*> names, const char* reason) const {
    for (const char* name : names) {
      if (options.value().given(name)) throw InputError(fmt::format("{} {}", name, reason));
    }
  }

  Exit of_a_benchmark() {
    refuse({"--expect", "--resume", "--serialise-assignments"},
           "is for one property, and not a benchmark");
    refuse({"--output"}, "is for one property; a benchmark takes --certificates FOLDER");
    Benchmark benchmark{list_of_benchmark(files[0]), result_file.value_or("results.csv"),
                        certificates, timeout};
    if (benchmark.table == "-") throw InputError("--result: a benchmark's table needs a file");
    if (!result_file) add_output("--result", benchmark.table);
    const auto hand_on = [&](std::initializer_list<std::string> names,
                             std::vector<std::string>& words) {
      for (const std::string& name : names) {
        if (const auto value = options.value().given(name)) words.push_back(name + '=' + *value);
      }
    };
    hand_on({"--scores", "--precision", "--ulps", "--checker"}, benchmark.question);
    hand_on({"--threads", "--seed"}, benchmark.effort);
    return run_benchmark(std::move(benchmark), run);
  }

  /// From --network, whose value may also be the competition's list of networks.
  void put_networks_first() {
    if (files.size() > 1) throw InputError("with --network, the property is the only other file");
    refuse({"--json", "--expect"}, "does not go with --network, whose answer is VNN-LIB's");
    add_output("--network", "-");
    std::vector<NamedNetwork> named;
    bool is_listed = false;
    for (const std::string& own : networks) {
      if (own.starts_with('[')) {
        is_listed = true;
        std::ranges::copy(networks_in(own), std::back_inserter(named));
      } else if (const std::size_t sign = own.find('='); sign != std::string::npos) {
        named.push_back({own.substr(0, sign), own.substr(sign + 1)});
      } else {
        named.push_back({"", own});
      }
    }
    const std::vector<std::string> paths = in_declared_order(named, files[0], is_listed);
    for (const std::string& path : paths) add_input(path);
    files.insert(files.begin(), paths.begin(), paths.end());
    run.is_solver = true;
  }

  void give(const std::string& text) const {
    if (result_file) write_output(*result_file, text);
    if (!run.is_solver) return;
    clear_progress();
    const bool is_stored = assignments && text.starts_with("sat");
    write_output("-", is_stored                       ? "sat\n"
                      : text == timed_out_text(false) ? timed_out_text(true)
                                                      : text);
  }

  Exit operator()() {
    if (files.size() == 1 && networks.empty()) return of_a_benchmark();
    refuse({"--certificates"}, "is for a benchmark; one property takes -o FILE");
    if (!networks.empty()) put_networks_first();
    if (timeout) run.limit_to(*timeout);
    job.network = files[0];
    job.others.assign(files.begin() + 1, files.end() - 1);
    job.property = files.back();
    job.on_reading = [this](const Property& read) { has_declaration = read.declared.has_value(); };
    run.on_giving_up = [this] { give(timed_out_text(has_declaration)); };
    const VerifyResult result = run(job);
    run.start_writing();
    if (assignments && result.counterexample)
      write_folder("--serialise-assignments", *assignments,
                   serialised(result.property, *result.counterexample));
    if (result_file || run.is_solver) give(competition_text(result));
    if (run.is_solver && result.within_rounding)
      remark("unknown: " + result.expectations[0].detail);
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
