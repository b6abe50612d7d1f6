#include "run_options.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <limits>
#include <mutex>

#include "evidence_text.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof::cli {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<bool> progress_shown = false;

/// The first signal asks the search to stop; a second one ends the process.
void request_stop(int signal) {
  stop_requested = true;
  std::signal(signal, SIG_DFL);
}

void show_progress(const std::string& message) {
  using namespace std::chrono_literals;
  static std::mutex mutex;
  static auto next = Budget::Clock::now() + 300ms;
  const std::lock_guard lock(mutex);
  if (Budget::Clock::now() < next) return;
  next = Budget::Clock::now() + 100ms;
  progress_shown = true;
  fmt::print(stderr, "\r\033[K{}", message);
}

void clear_progress() {
  if (progress_shown.exchange(false)) fmt::print(stderr, "\r\033[K");
}

}  // namespace

void Answer::count(const Points& points) {
  fields["points"] = points.size();
  fields["dimensions"] = points.dimensions();
  fields["classes"] = points.classes();
  line(fmt::format("{}, {}, {} class{}", counted(points.size(), "point"),
                   counted(points.dimensions(), "dimension"), points.classes(),
                   points.classes() == 1 ? "" : "es"));
}

void RunOptions::declare(Command& command) {
  command.option("-o,--output FILE", output, "Write the certificate; gzipped if FILE ends in .gz");
  command.flag("--json", json, "Print the answer as JSON");
  command.seconds("--time-limit", time_limit, "Stop the search then, and keep what is proved");
  command.option("--threads N", threads, 1, 4096, "Use at most N threads (default: all cores)");
  command.option("--seed N", seed, 0, std::numeric_limits<std::uint64_t>::max(),
                 "Seed of the search (default: 0)");
}

Budget RunOptions::start() const {
  Budget budget;
  if (time_limit) budget.limit_to(*time_limit);
  if (threads) limit_threads(*threads);
  budget.seed = seed.value_or(0);
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  // A file size limit then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  budget.interrupted = [] { return stop_requested.load(); };
  if (isatty(STDERR_FILENO) != 0) budget.on_progress = show_progress;
  return budget;
}

void RunOptions::finish(const Certificate& certificate, Answer answer) const {
  if (certificate.has_claims()) {
    if (progress_shown) fmt::print(stderr, "\r\033[Kchecking the certificate");
    certificate.check();
    if (output) certificate.save(*output);
    answer.line(output ? "VERIFIED; the certificate is in " + *output
                       : "VERIFIED; -o FILE keeps the certificate");
  } else if (output) {
    warn("nothing was proved, so " + *output + " is not written");
  }
  print(answer);
}

void RunOptions::print(const Answer& answer) const {
  clear_progress();
  fmt::print("{}", json ? answer.fields.dump(2) + '\n' : answer.text);
}

void warn(const std::string& message) {
  clear_progress();
  fmt::print(stderr, "hullproof: warning: {}\n", message);
}

}  // namespace hullproof::cli
