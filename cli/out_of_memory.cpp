// GMP, FLINT and BLIS abort when an allocation fails, and oneTBB does when it gets no stack for a
// thread. No exception can pass through them, so the program ends here, as for any other input that
// is too large. An output file has no name until it is whole.
#include "out_of_memory.hpp"

#include <gmp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <mutex>
#include <new>
#include <string_view>
#include <utility>

#include "hullproof/run/memory_shortage.hpp"
#include "progress.hpp"

namespace hullproof::cli {
namespace {

[[noreturn]] void exit_for_memory() { std::_Exit(static_cast<int>(lack_of_memory())); }

/// Serves GMP once the heap is full. Its caller then gets as far as its next `new`, whose exception
/// a job can catch to keep what it has proved.
class LastResort {
 public:
  void* take(std::size_t size) {
    const std::lock_guard lock(mutex_);
    const std::size_t limbs = (size + sizeof(mp_limb_t) - 1) / sizeof(mp_limb_t);
    if (limbs >= room_.size() - used_) exit_for_memory();
    ++blocks_;
    is_used = true;
    return &room_[std::exchange(used_, used_ + limbs)];
  }
  bool holds(const void* block) const {
    const std::less<const void*> is_before;
    return !is_before(block, room_.data()) && is_before(block, room_.data() + room_.size());
  }
  void give_back() {
    const std::lock_guard lock(mutex_);
    if (--blocks_ == 0) used_ = 0;
  }

  std::atomic<bool> is_used = false;

 private:
  std::mutex mutex_;
  std::size_t used_ = 0;
  std::size_t blocks_ = 0;
  std::array<mp_limb_t, 2 << 20> room_ = {};
};

constinit LastResort last_resort;

void* allocate_number(std::size_t size) {
  void* block = std::malloc(size);
  return block != nullptr ? block : last_resort.take(size);
}

void free_number(void* block, std::size_t /*size*/) {
  last_resort.holds(block) ? last_resort.give_back() : std::free(block);
}

void* reallocate_number(void* block, std::size_t old_size, std::size_t size) {
  if (!last_resort.holds(block)) {
    if (void* moved = std::realloc(block, size)) return moved;
  }
  void* moved = std::memcpy(allocate_number(size), block, std::min(old_size, size));
  free_number(block, old_size);
  return moved;
}

std::atomic<void*> cushion = nullptr;

[[noreturn]] void free_cushion_and_throw() {
  std::free(cushion.exchange(nullptr));
  throw std::bad_alloc();
}

/// A crash with memory to spare is a fault of the program, and stays a crash.
[[maybe_unused]] void exit_if_out_of_memory(int signal) {
  // More than a thread's stack and heap, or a block of BLIS.
  constexpr std::size_t probe = 128 << 20;
  if (errno == ENOMEM ||
      mmap(nullptr, probe, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) {
    exit_for_memory();
  }
  std::raise(signal);
}

[[maybe_unused]] const bool exits_cleanly = [] {
  mp_set_memory_functions(allocate_number, reallocate_number, free_number);
#ifndef __SANITIZE_ADDRESS__
  // The main stack may be what could not grow.
  static std::array<char, 1 << 16> spare;
  const stack_t stack{spare.data(), 0, spare.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = exit_if_out_of_memory;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGABRT, SIGSEGV}) sigaction(signal, &action, nullptr);
#endif
  return true;
}();

}  // namespace

void keep_room_to_unwind() {
  if (cushion == nullptr) std::free(cushion.exchange(std::malloc(4 << 20)));
  std::set_new_handler(free_cushion_and_throw);
}

bool heap_was_full() { return last_resort.is_used; }

Exit lack_of_memory() {
  constexpr std::string_view message = "hullproof: the input needs more memory than there is\n";
  clear_progress();
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  return Exit::bad_input;
}

Exit stopped_status() { return memory_was_short() ? lack_of_memory() : Exit::undecided; }

}  // namespace hullproof::cli
