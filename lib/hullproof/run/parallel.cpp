#include "hullproof/run/parallel.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <optional>

#include "hullproof/run/thread_limit.hpp"

namespace hullproof {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1 || is_on_this_thread()) {
    for (std::size_t k = 0; k < count; ++k) body(k);
    return;
  }
  // Isolation keeps a thread that waits for an inner loop from starting a long outer task. A
  // context of its own keeps an outer loop's exception from cutting this loop short in silence.
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner(), context);
  });
}

void parallel_blocks(std::size_t count, std::size_t block,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for((count + block - 1) / block, [&](std::size_t index) {
    body(index * block, std::min(count, (index + 1) * block));
  });
}

std::size_t thread_limit() {
  if (is_on_this_thread()) return 1;
  return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

void limit_threads(std::size_t threads) {
  // Never destroyed: lifting the limit at exit would start threads, and abort where that fails.
  static auto* const control = new std::optional<tbb::global_control>;
  control->emplace(tbb::global_control::max_allowed_parallelism, threads);
}

}  // namespace hullproof
