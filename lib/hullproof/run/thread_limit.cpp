#include "hullproof/run/thread_limit.hpp"

#include <oneapi/tbb/global_control.h>

namespace hullproof {
namespace {

thread_local std::size_t calls_on_this_thread = 0;

}  // namespace

void with_thread_limit(std::size_t threads, const std::function<void()>& work) {
  const tbb::global_control cap(tbb::global_control::max_allowed_parallelism, threads);
  work();
}

void on_this_thread(const std::function<void()>& work) {
  struct Call {
    Call() { ++calls_on_this_thread; }
    ~Call() { --calls_on_this_thread; }
  } const call;
  work();
}

bool is_on_this_thread() { return calls_on_this_thread > 0; }

}  // namespace hullproof
