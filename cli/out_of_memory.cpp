// GMP, FLINT and BLIS abort when an allocation fails, and oneTBB does when it gets no stack for a
// thread. No exception can pass through them, so the program ends here, as for any other input that
// is too large. An output file has no name until it is whole.
#include <gmp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "command.hpp"

namespace hullproof::cli {
namespace {

[[noreturn]] void exit_for_memory() {
  constexpr std::string_view message = "hullproof: the input needs more memory than there is\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  std::_Exit(static_cast<int>(Exit::bad_input));
}

void* allocated_or_exit(void* block) {
  if (block == nullptr) exit_for_memory();
  return block;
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
  mp_set_memory_functions([](std::size_t size) { return allocated_or_exit(std::malloc(size)); },
                          [](void* block, std::size_t, std::size_t size) {
                            return allocated_or_exit(std::realloc(block, size));
                          },
                          nullptr);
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
}  // namespace hullproof::cli
