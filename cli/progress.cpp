#include "progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>

#include "hullproof/io/names.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof::cli {
namespace {

std::atomic<bool> progress_shown = false;

struct ProgressLog {
  std::mutex mutex;
  std::string latest;
  Budget::Clock::time_point start = Budget::Clock::now();
  long due = 10;
} progress_log;

}  // namespace

// Standard error may be a terminal that has hung up, which must not cost the answer.
void remark(const std::string& message) {
  clear_progress();
  std::fprintf(stderr, "hullproof: %s\n", inert(message).c_str());
}

void warn(const std::string& message) { remark("warning: " + message); }

void show_progress(const std::string& message) {
  using namespace std::chrono_literals;
  static std::mutex mutex;
  static auto next = Budget::Clock::now() + 300ms;
  const std::lock_guard lock(mutex);
  if (Budget::Clock::now() < next) return;
  next = Budget::Clock::now() + 100ms;
  progress_shown = true;
  std::fprintf(stderr, "\r\033[K%s", inert(message).c_str());
}

void note_progress(const std::string& message) {
  const std::lock_guard lock(progress_log.mutex);
  progress_log.latest = message;
}

void log_progress() {
  auto& [mutex, latest, start, due] = progress_log;
  const std::lock_guard lock(mutex);
  const long seconds = (Budget::Clock::now() - start) / std::chrono::seconds(1);
  if (latest.empty() || seconds < due) return;
  due = seconds + std::min(seconds, 60L);
  remark(fmt::format("after {} s: {}", seconds, latest));
}

void clear_progress() {
  if (progress_shown.exchange(false)) std::fputs("\r\033[K", stderr);
}

}  // namespace hullproof::cli
