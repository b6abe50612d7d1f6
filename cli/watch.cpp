#include "watch.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <new>

#include "files.hpp"
#include "hullproof/run/memory_shortage.hpp"
#include "out_of_memory.hpp"
#include "progress.hpp"

namespace hullproof::cli {
namespace {

std::atomic<bool> stop_requested = false;

/// A second Ctrl-C or SIGTERM ends the process. A closed terminal may well send two hang-ups.
void request_stop(int signal) {
  stop_requested = true;
  if (signal != SIGHUP) std::signal(signal, SIG_DFL);
}

}  // namespace

Watch::Watch(Budget& budget, std::function<Exit()> give_up) : give_up_(std::move(give_up)) {
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  // nohup asks for hang-ups to be ignored.
  if (std::signal(SIGHUP, request_stop) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  budget.interrupted = [] {
    if (heap_was_full()) note_memory_shortage();
    return stop_requested || heap_was_full();
  };
  budget_ = budget;
  thread_ = std::jthread([this](const std::stop_token& stop) {
    try {
      follow(stop);
    } catch (const std::bad_alloc&) {
      // A remark must not cost the answer.
      note_memory_shortage();
      stop_requested = true;
    }
  });
}

void Watch::enter(Stage stage) {
  const std::lock_guard lock(mutex_);
  stage_ = stage;
  keep_room_to_unwind();
  if (stage == Stage::searching && !memory_) memory_.emplace();
}

void Watch::follow(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  // Time for a small job to reach its own answer, such as a list of undecided pairs.
  constexpr auto grace = 600ms;
  std::optional<Budget::Clock::time_point> ended;
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, stop, 10ms, [&] { return stop.stop_requested(); })) {
    if (stage_ == Stage::searching && memory_.value().is_low()) {
      note_memory_shortage();
      stop_requested = true;
    }
    log_progress();
    if (!ended && budget_.exhausted()) ended = Budget::Clock::now();
    if (!ended || Budget::Clock::now() < *ended + grace) continue;
    if (stage_ != Stage::all_or_nothing) {
      return remark("stopped; checking and writing what is proved. Ctrl-C twice ends that too");
    }
    std::_Exit(static_cast<int>(after_write_failures(give_up_())));
  }
}

}  // namespace hullproof::cli
