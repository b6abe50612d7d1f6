#include "run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <limits>
#include <new>

#include "files.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/jobs/steps.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/memory_shortage.hpp"
#include "hullproof/run/parallel.hpp"
#include "junit.hpp"
#include "out_of_memory.hpp"
#include "progress.hpp"
#include "watch.hpp"

namespace hullproof::cli {

std::string verified_words(const Document& answer) {
  return answer["checker"] == "lean" ? "VERIFIED by hullproof-check-lean" : "VERIFIED";
}

void Run::declare(Command& command, const std::string& output_names) {
  command
      .option(output_names + " FILE", output_,
              "Write the certificate; gzipped if FILE ends in .gz; - is standard output")
      .writes();
  declare_json(command);
  declare_time_limit(command, "Stop then, and keep what is proved");
  declare_threads(command);
  declare_seed(command, "Seed of the search (default: 0)");
  declare_checker(command);
}

void Run::declare_json(Command& command) {
  command.flag("--json", json_, "Print the answer as JSON");
}

void Run::declare_time_limit(Command& command, const std::string& help) {
  command.seconds("--time-limit", time_limit_, help);
}

void Run::declare_threads(Command& command) {
  command.count("--threads N", threads_, 1, 4096, "Use at most N threads (default: all cores)");
}

void Run::declare_seed(Command& command, const std::string& help) {
  command.count("--seed N", seed_, 0, std::numeric_limits<std::uint64_t>::max(), help);
}

void Run::declare_checker(Command& command) {
  command.choice("--checker", checker_, {{"cpp", Checker::cpp}, {"lean", Checker::lean}},
                 "With lean, the checker that is proved right has the last word (default: cpp)");
}

void Run::declare_junit(Command& command) {
  name_ = command.name();
  command.option("--junit FILE", junit_, "Write what passed and failed as JUnit XML").writes();
}

Control Run::start() {
  if (json_ && standard_output_is_taken()) {
    throw InputError("--json and the output - cannot share standard output");
  }
  Control control{{}, warn};
  if (checker_ == Checker::lean)
    control.lean.emplace(std::filesystem::read_symlink("/proc/self/exe").parent_path());
  Budget& budget = control.budget;
  if (time_limit_) budget.limit_to(*time_limit_);
  if (threads_) limit_threads(*threads_);
  budget.seed = seed_;
  budget.on_progress = isatty(STDERR_FILENO) != 0 ? show_progress : note_progress;
  budget.progress("working");
  // A file size limit then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  // A parent may have left it ignored, and the exit status of a judged solver would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  watch_ = std::make_shared<Watch>(budget, [this] { return give_up(); });
  control.on_stage = [this, budget](Stage stage) {
    watch_->enter(stage);
    if (stage == Stage::searching) budget.progress("searching");
    if (stage == Stage::checking) budget.progress("checking the certificate");
  };
  return control;
}

Exit Run::give_up() const {
  const std::string reason = OutOfTime().what();
  remark("undecided: " + reason);
  try {
    if (on_giving_up) on_giving_up();
    if (junit_) write_output(*junit_, junit_xml(name_, {{name_, Outcome::undecided, reason}}));
    if (json_) print({{"verdict", "undecided"}}, {});
  } catch (const std::exception& error) {
    remark(error.what());
  }
  return as_solver(stopped_status());
}

Exit Run::as_solver(Exit status) const {
  return is_solver && status == Exit::undecided ? Exit::answered : status;
}

void Run::start_writing() const { watch_->enter(Stage::checking); }

Exit Run::finish(const Certified& result, Fields answer, const Describe& describe) const {
  start_writing();
  const Outcome outcome = result.outcome();
  const bool has_claims = result.certificate.has_claims();
  const auto save = [&](const std::string& path) { result.certificate.save(path); };
  const bool is_unfinished = result.certificate.is_unfinished();
  const bool is_saved = (has_claims || is_unfinished) && output_ && write_output_by(*output_, save);
  if (output_ && !has_claims && !is_unfinished)
    warn("nothing was proved, so " + *output_ + " is not written");
  print(std::move(answer), [&](const Document& document, Text& text) {
    text.expectations = result.expectations;
    describe(document, text);
    if (is_unfinished && !output_)
      text.line("-o FILE keeps the unfinished proof, for --resume FILE");
    if (is_unfinished && is_saved && *output_ != "-")
      text.line("--resume {} goes on with the unfinished proof", printable(*output_));
    if (!has_claims) return;
    for (const Document notice : document["notices"]) text.line("note: {}", notice);
    text.line("{}; {}", verified_words(document),
              !output_          ? "-o FILE keeps the certificate"
              : !is_saved       ? "the certificate could not be written"
              : *output_ == "-" ? "the certificate is on standard output"
                                : "the certificate is in " + printable(*output_));
    if (outcome == Outcome::met || text.has_closing()) return;
    const bool has_reason =
        result.expectations.size() == 1 && !result.expectations[0].detail.empty();
    text.verdict(outcome, outcome == Outcome::failed ? "an expectation is not met"
                          : has_reason               ? result.expectations[0].detail
                                                     : stopped_early);
  });
  if (junit_) write_output(*junit_, junit_xml(name_, result.expectations));
  if (outcome == Outcome::undecided && memory_was_short()) {
    if (!has_claims) throw std::bad_alloc();
    warn("the search ran out of memory");
  }
  return outcome == Outcome::failed ? Exit::failed
         : outcome == Outcome::met  ? Exit::answered
                                    : as_solver(Exit::undecided);
}

void Run::print(Fields answer, const Describe& describe) const {
  clear_progress();
  note_progress("");
  if (is_solver) return;
  std::FILE* stream = standard_output_is_taken() ? stderr : stdout;
  const auto write = [&](std::string_view piece) { fmt::print(stream, "{}", piece); };
  const Document document = std::move(answer);
  if (json_) {
    document.write_json(write);
    write("\n");
  } else {
    Text text(document);
    describe(document, text);
    text.write(write);
  }
  if (std::fflush(stream) != 0) throw InputError("cannot write to standard output");
}

}  // namespace hullproof::cli
