#pragma once

#include <cstddef>
#include <functional>

namespace hullproof {

/// Calls `work` with the threads of the whole process capped. Of several caps at once, the lowest
/// holds.
void with_thread_limit(std::size_t threads, const std::function<void()>& work);

/// Calls `work`, whose parallel loops then use the calling thread alone. They leave the pool of
/// threads untouched, which a forked process must.
void on_this_thread(const std::function<void()>& work);
bool is_on_this_thread();

}  // namespace hullproof
