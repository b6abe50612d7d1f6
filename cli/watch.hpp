#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "command.hpp"
#include "hullproof/jobs/job.hpp"
#include "memory_gauge.hpp"

namespace hullproof::cli {

/// Turns Ctrl-C, SIGTERM, SIGHUP and a search's lack of memory into the end of the budget, and
/// watches a job whose budget has ended. A job that will give nothing is not waited for: a reader
/// or the checker may not stop soon. It also keeps the log of progress.
class Watch {
 public:
  /// `give_up` says that there is no answer; the process then ends with its status.
  Watch(Budget& budget, std::function<Exit()> give_up);

  void enter(Stage stage);

 private:
  void follow(const std::stop_token& stop);

  Budget budget_;
  std::function<Exit()> give_up_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  Stage stage_ = Stage::all_or_nothing;
  /// From the start of the search.
  std::optional<MemoryGauge> memory_;
  std::jthread thread_;
};

}  // namespace hullproof::cli
