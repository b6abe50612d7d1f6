#include "headers/running.hpp"

#include <atomic>
#include <future>

#include "hullproof/run/thread_limit.hpp"

namespace hullproof::r {

/// Only R's own thread can look for an interrupt, so another one does the work.
std::vector<std::string> run(const cpp11::list& options,
                             const std::function<void(const Control&)>& job) {
  std::optional<double> seconds;
  std::optional<std::size_t> threads;
  std::atomic<bool> stop = false;
  std::vector<std::string> remarks;
  Control control;
  read(options, "time_limit", seconds);
  read(options, "threads", threads);
  read(options, "seed", control.budget.seed);
  if (seconds) control.budget.limit_to(*seconds);
  control.budget.interrupted = [&] { return stop.load(); };
  control.warn = [&](const std::string& remark) { remarks.push_back(remark); };
  // An interrupt leaves no way to return a result, so none is checked.
  control.on_stage = [&](Stage) {
    if (stop) throw OutOfTime();
  };
  auto done = std::async(std::launch::async, [&] {
    threads ? with_thread_limit(*threads, [&] { job(control); }) : job(control);
  });
  try {
    while (done.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
      cpp11::check_user_interrupt();
  } catch (...) {
    stop = true;
    throw;
  }
  done.get();
  return remarks;
}

}  // namespace hullproof::r
